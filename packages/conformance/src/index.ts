export { describeBackend } from './describe-backend.js';
export type { ConformanceOptions, Part } from './options.js';
