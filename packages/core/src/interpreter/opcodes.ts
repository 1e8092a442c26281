/** An assembled instruction is this many words: an opcode, a target and three operands. */
export const WIDTH = 5;

/**
 * The common operations have their own opcodes, for speed. Each has the operation's name, and the type of the first
 * operand if it serves only one. The rest are looked up in `OPS`.
 */
export const OPCODES = {
  move: 0,
  select: 1,
  jump: 2,
  jumpUnless: 3,
  repeat: 4,
  barrier: 5,
  finish: 6,
  load: 7,
  store: 8,
  atomic: 9,
  clear: 10,
  print: 11,
  add_i32: 12,
  sub_i32: 13,
  mul_i32: 14,
  neg_i32: 15,
  abs_i32: 16,
  min_i32: 17,
  max_i32: 18,
  eq: 19,
  ne: 20,
  lt: 21,
  le: 22,
  and: 23,
  or: 24,
  xor: 25,
  not_bool: 26,
  shl: 27,
  shr: 28,
  shrU: 29,
  add_f32: 31,
  sub_f32: 32,
  mul_f32: 33,
  div_f32: 34,
  fma_f32: 35,
  neg_f32: 36,
  abs_f32: 37,
  fma_f64: 38,
  intToF32: 42,
  bitcast_i32: 43,
  bitcast_f32: 44,
  lookUp: 45,
  shuffle: 46,
  fail: 47,
} as const;

export type Opcodes = typeof OPCODES;
