/** Comparisons of vectors, and the logic on their masks. */
import type { Value } from '@lanewise/core/compiler';
import { isFloat, type Builder } from '../builder.js';
import type { Virtual } from '../instructions.js';
import { oppositeOf } from '../negation.js';
import { registersOf } from './floats.js';
import { BLEND } from './sequences.js';
import { op } from './table.js';

export function negated(b: Builder, register: Virtual): Virtual {
  return oppositeOf(register, () => b.vector(op('mvn_vector'), 1, [register]));
}

export type Comparison = 'eq' | 'ne' | 'lt' | 'le' | 'ltU' | 'leU';

/** The same relation, seen from the second operand. */
const TURNED = { eq: 'eq', lt: 'gt', le: 'ge' } as const;

/** Of lanes of `size` bytes. */
export function compareLanes(b: Builder, name: Comparison, size: number, x: Value, y: Value): Virtual {
  if (name === 'ne') return negated(b, compareLanes(b, 'eq', size, x, y));
  if (name === 'ltU' || name === 'leU')
    return b.vector(op(name === 'ltU' ? 'cmhi_vector' : 'cmhs_vector'), size, registersOf(b, [y, x]));
  const stem = isFloat(x.type) ? 'fcm' : 'cm';
  const bits = name === 'eq' && stem === 'cm' && b.known(y) === 0 && b.match(x, 'and');
  if (bits) return negated(b, b.vector(op('cmtst_vector'), size, registersOf(b, bits)));
  if (b.known(y) === 0) return b.vector(op(`${stem}${name}_zero`), size, [b.register(x)]);
  if (b.known(x) === 0) return b.vector(op(`${stem}${TURNED[name]}_zero`), size, [b.register(y)]);
  return b.vector(op(`${stem}${TURNED[name]}_vector`), size, registersOf(b, [y, x]));
}

/** Each with the row that takes the opposite of its second operand, and the one that De Morgan's law pairs it with. */
const LOGIC = { and: ['bic', 'orr'], orr: ['orn', 'and'] } as const;

export function logic(b: Builder, name: keyof typeof LOGIC, x: Virtual, y: Virtual): Virtual {
  const [negating, dual] = LOGIC[name];
  if (x.opposite && y.opposite)
    return negated(b, b.vector(op(`${dual}_vector`), 1, [x.opposite, y.opposite]));
  if (x.opposite) return logic(b, name, y, x);
  return b.vector(op(`${y.opposite ? negating : name}_vector`), 1, [x, y.opposite ?? y]);
}

export function blend(b: Builder, mask: Virtual, whenTrue: Virtual, whenFalse: Virtual): Virtual {
  return b.vector(
    BLEND,
    1,
    mask.opposite ? [whenTrue, whenFalse, mask.opposite] : [whenFalse, whenTrue, mask],
  );
}
