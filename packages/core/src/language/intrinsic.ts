import type { OpName } from '../ir/ops.js';
import { brand, hasBrand, type Branded } from './brand.js';

/** A value for `uses` whose calls are one IR operation. It serves the maths library, and is not public. */
export interface Intrinsic extends Branded<'intrinsic'> {
  readonly op: OpName;
}

export function intrinsic(op: OpName): Intrinsic {
  return brand('intrinsic', { op });
}

export function isIntrinsic(value: unknown): value is Intrinsic {
  return hasBrand(value, 'intrinsic');
}
