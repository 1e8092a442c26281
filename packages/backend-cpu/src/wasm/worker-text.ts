export const WORKER_TEXT: string = '';
