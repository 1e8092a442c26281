/** TypeScript declares WebAssembly only with the DOM, whose types clash with Node's. */
import type { Entry } from './kernel-abi.js';

export interface WasmModule {
  readonly [Symbol.toStringTag]: 'WebAssembly.Module';
}

export interface WasmMemory {
  readonly buffer: ArrayBufferLike;
  /** Gives the former number of pages. */
  grow(pages: number): number;
}

export interface MemoryLimits {
  readonly initial: number;
  readonly maximum: number;
  readonly shared: boolean;
}

type Imports = { readonly env: { readonly memory: WasmMemory } };
type Instance = { readonly exports: { readonly run: Entry } };

declare const WebAssembly: {
  readonly Memory: new (limits: MemoryLimits) => WasmMemory;
  readonly Instance: new (module: WasmModule, imports: Imports) => Instance;
  readonly RuntimeError: new () => Error;
  validate(bytes: Uint8Array): boolean;
  compile(bytes: Uint8Array): Promise<WasmModule>;
  instantiate(module: WasmModule, imports: Imports): Promise<Instance>;
};

/** A function, so that importing this file cannot fail where there is no WebAssembly. */
export function webAssembly(): typeof WebAssembly {
  return WebAssembly;
}
