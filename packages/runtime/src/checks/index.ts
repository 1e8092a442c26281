/** How libraries check their arguments, so that they refuse the same things in the same words. */
export { describeFound } from '@lanewise/core/compiler';
export { checkLength, checkType } from '../buffer-handle.js';
export { checkOptions, demand, invalid, isThenable, mustBe } from '../failures.js';
export { supportsType, unsupportedType } from '../launch/signature.js';
export { MAX_COUNT } from '../launch/size.js';
export { encode } from '../transfer/host-data.js';
export * from './shapes.js';
export * from './values.js';
