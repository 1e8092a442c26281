/** The low half of a command's header word, as `CommandKind` in `addon/batch.h`. */
export const KINDS = { launch: 0, threads: 1, groups: 2, copy: 3, fill: 4, write: 5 } as const;
