/** What the tensor graphs of the same version build on. It is no part of the public API. */
export { keepUpToDate } from './mirrors.js';
