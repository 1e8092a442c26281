/** How libraries check their arguments, so that they refuse the same things in the same words. */
export { checkLength, checkType, describeValue } from '../buffer-handle.js';
export { checkOptions, invalid, isThenable } from '../failures.js';
export { supportsType, unsupportedType } from '../launch/signature.js';
export { MAX_COUNT } from '../launch/size.js';
export { encode } from '../transfer/host-data.js';
export * from './shapes.js';
export * from './values.js';
