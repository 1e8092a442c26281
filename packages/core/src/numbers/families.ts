/** Operations on numbers, by what they do to their operands. Those of subgroups count under their own names. */

type Family = ReadonlySet<string>;

const SUMS_AND_PRODUCTS = ['add', 'sub', 'product'];
const ACROSS_LANES = ['mul', 'inclusiveAdd', 'exclusiveAdd'];
const TO_WHOLE = ['floor', 'ceil', 'trunc', 'round'];

export const ROUNDINGS: Family = new Set([...TO_WHOLE, 'sign']);
export const ARITHMETIC: Family = new Set([...SUMS_AND_PRODUCTS, ...ACROSS_LANES, 'div', 'mod']);
/** The low bits of their result follow from those of whole operands. */
export const RING: Family = new Set([...SUMS_AND_PRODUCTS, ...ACROSS_LANES, 'neg']);
/** One rounding of their exact result, on f32 operands, is the same as two by way of a double. */
export const CORRECTLY_ROUNDED: Family = new Set([...SUMS_AND_PRODUCTS, 'div']);
/** Rounding to f32 before them is the same as rounding after. */
export const KEEPING_ORDER: Family = new Set(['neg', 'abs', 'min', 'max', 'select']);
/** Their result is one of their operands, but for its sign. */
export const CHOICES: Family = new Set([...KEEPING_ORDER, 'shuffleOrOwn']);
/** They give an f32 of f32 operands with no rounding. */
export const EXACT_IN_SINGLES: Family = new Set([...ROUNDINGS, ...CHOICES, 'mod']);
export const ON_LONGS: Family = new Set([...SUMS_AND_PRODUCTS, ...KEEPING_ORDER]);
/** These pass on an error in the last bit of an operand. */
export const PASSING_ERRORS: Family = new Set([...ON_LONGS, ...TO_WHOLE]);
