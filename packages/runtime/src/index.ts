export type * from './backend.js';
export type * from './device-info.js';
export { environmentLogger, type Logger, type LogTopic } from './logger.js';
