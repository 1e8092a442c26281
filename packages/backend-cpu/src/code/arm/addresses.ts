/**
 * Turns a place into what an instruction can take: a pointer with a short offset, or with an index that counts bytes
 * or cells of the access's own size. What that leaves over is shared among accesses, and lifted out of loops.
 */
import type { ElementType, Value } from '@lanewise/core/compiler';
import type { Place } from '../../machine/program.js';
import type { Builder } from '../builder.js';
import { address, type Address, type Virtual } from '../instructions.js';
import { EXTENSIONS } from './encoding.js';
import { isOffset, sumField } from './immediates.js';
import { op } from './table.js';

/** An i64 as the word that it extends and one of `EXTENSIONS`, or else as itself and 0. */
export function extensionOf(b: Builder, value: Value): readonly [Value, extension: number] {
  const definition = b.definition(value);
  if (definition?.kind !== 'scalar') return [value, 0];
  const [x, y] = definition.args;
  if (definition.op === 'extend') return [x!, EXTENSIONS.sxtw];
  return definition.op === 'and' && b.known(y!) === 2 ** 32 - 1 ? [x!, EXTENSIONS.uxtw] : [value, 0];
}

export function plusConstant(b: Builder, size: number, register: Virtual, amount: number): Virtual {
  if (amount === 0) return register;
  return sumField(Math.abs(amount)) === undefined
    ? b.general(op('add'), size, [register, b.integer(size === 4 ? amount >>> 0 : amount)])
    : b.general(op(amount < 0 ? 'sub_immediate' : 'add_immediate'), size, [register], Math.abs(amount));
}

export function plusScaled(
  b: Builder,
  base: Virtual,
  index: Virtual,
  shift: number,
  extension: number,
): Virtual {
  return b.general(op(extension ? 'add_extended' : 'add'), 8, [base, index], (extension << 3) | shift);
}

function moved(b: Builder, pointer: Virtual, bytes: number): Virtual {
  return bytes === 0
    ? pointer
    : b.derived(pointer, `plus ${bytes}`, () => plusConstant(b, 8, pointer, bytes));
}

interface Sum {
  readonly base: Virtual;
  readonly offset: number;
  readonly index: Virtual | undefined;
  readonly shift: number;
  readonly extension: number;
}

function sumOf(b: Builder, element: ElementType, place: Place): Sum {
  const isIndexed = place.index?.kind === 'variable';
  const [word, extension] = isIndexed ? extensionOf(b, place.index) : [place.index, 0];
  const { base, offset, index, scale } = b.address(element, { ...place, index: word });
  const sum = { base: base as Virtual, offset, index, shift: Math.log2(scale), extension };
  // An array's own pointer is worth a register where it saves an offset.
  return index && place.offset === 0 ? { ...sum, base: b.register(place.base), offset: 0 } : sum;
}

/** The base and the index as one register. */
function indexedPointer(b: Builder, { base, index, shift, extension }: Sum): Virtual {
  if (!index) return base;
  return b.derivedFromBoth(base, index, `pointer ${shift} ${extension}`, () =>
    plusScaled(b, base, index, shift, extension),
  );
}

export function pointerTo(b: Builder, element: ElementType, place: Place): Virtual {
  const sum = sumOf(b, element, place);
  return moved(b, indexedPointer(b, sum), sum.offset);
}

/** For an access of `size` bytes. The extension is the immediate of its opcode. */
export function addressOf(
  b: Builder,
  element: ElementType,
  place: Place,
  size: number,
): readonly [Address, extension: number] {
  const sum = sumOf(b, element, place);
  const { base, offset, index, shift, extension } = sum;
  if (index && offset === 0) {
    if (shift === 0 || 2 ** shift === size) return [address(base, 0, index, 2 ** shift), extension];
    const name = extension === 0 ? 'lsl_immediate' : extension === EXTENSIONS.sxtw ? 'sbfiz' : 'ubfiz';
    const bytes = b.derived(index, `${name} ${shift}`, () => b.general(op(name), 8, [index], shift));
    return [address(base, 0, bytes), 0];
  }
  // Offsets that lie close together get one pointer.
  const step = offset % size === 0 ? 4096 : 256;
  const far = isOffset(offset, size) ? 0 : step * Math.floor(offset / step);
  return [address(indexedPointer(b, { ...sum, base: moved(b, base, far) }), offset - far), 0];
}
