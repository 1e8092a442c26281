/**
 * A processor has no vector `not`, and an engine writes two instructions for one. So a local may hold the opposite of
 * its value, and most uses take it as it is.
 */
import type { Value } from '@lanewise/core/compiler';
import type { MachineInstruction } from '../../machine/program.js';

/** The text that `operations.ts` describes, on what the locals hold, and whether that gives the result's opposite. */
type Folded = readonly [text: string, isOpposite?: boolean];

/** Each key is an operation, and then a `-` for each operand that is held as its opposite, or a `+`. */
const FOLDED: Readonly<Record<string, Folded>> = {
  'not +': ['a', true],
  'not -': ['a'],
  'ne ++': ['i32x4.eq', true],
  'ltU ++': ['b a i32x4.le_u', true],
  'and +-': ['v128.andnot'],
  'and -+': ['b a v128.andnot'],
  'and --': ['v128.or', true],
  'or +-': ['b a v128.andnot', true],
  'or -+': ['v128.andnot', true],
  'or --': ['v128.and', true],
  'andNot +-': ['v128.and'],
  'andNot -+': ['v128.or', true],
  'andNot --': ['b a v128.andnot'],
  'select -++': ['c b a blend'],
  'any -': ['a i32x4.bitmask 15 i32.ne'],
  'all -': ['a i32x4.bitmask i32.eqz'],
  'laneBits -': ['a i32x4.bitmask 15 i32.xor'],
};

export function foldNegations(
  instruction: MachineInstruction,
  opposites: ReadonlySet<Value>,
): Folded | undefined {
  if (instruction.kind !== 'vector') return undefined;
  const { op, args } = instruction;
  if (op === 'ne' && (args[0]!.type === 'f32' || args[0]!.type === 'f64')) return undefined;
  return FOLDED[`${op} ${args.map((arg) => (opposites.has(arg) ? '-' : '+')).join('')}`];
}
