/** For our own tools, which run generated code without the addon. It is no part of the public API. */
export { generateCode, printAssembly, type CodeOptions, type KernelCode } from './code/generate.js';
export { DUTIES, ORDERS } from './machine/orders.js';
