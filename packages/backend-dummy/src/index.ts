export { DummyBackend, type DryRunReport } from './dummy-backend.js';
export type { DummyOptions } from './info.js';
