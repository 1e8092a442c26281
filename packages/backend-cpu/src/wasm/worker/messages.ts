export type Request = unknown;
export type Reply = unknown;
