export { emulatedBackend, type EmulatedOptions } from './backend.js';
export { MACHINES, type MachineName } from './machines.js';
