/** What a platform's C functions take and must keep. General registers go by their numbers in instructions. */
export interface Convention {
  readonly names: readonly string[];
  readonly arguments: readonly number[];
  readonly stackPointer: number;
  readonly kept: readonly number[];
  readonly keptVectors: readonly number[];
  /** How many 64-bit words of each. */
  readonly keptVectorWords: 1 | 2;
  /** The bytes above the return address that a callee may use. */
  readonly shadowBytes: number;
}

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);

export const SYSTEM_V: Convention = {
  names: [...'rax rcx rdx rbx rsp rbp rsi rdi'.split(' '), ...range(8, 15).map((number) => `r${number}`)],
  arguments: [7, 6, 2, 1],
  stackPointer: 4,
  kept: [3, 4, 5, ...range(12, 15)],
  keptVectors: [],
  keptVectorWords: 2,
  shadowBytes: 0,
};

export const WINDOWS: Convention = {
  ...SYSTEM_V,
  arguments: [1, 2, 8, 9],
  kept: [...SYSTEM_V.kept, 6, 7],
  keptVectors: range(6, 15),
  shadowBytes: 32,
};

/** With x18, which macOS and Windows reserve. */
export const ARM: Convention = {
  names: [...range(0, 30).map((number) => `x${number}`), 'sp'],
  arguments: [0, 1, 2, 3],
  stackPointer: 31,
  kept: [...range(18, 29), 31],
  keptVectors: range(8, 15),
  keptVectorWords: 1,
  shadowBytes: 0,
};
