/** Atomics, and the plain updates that stand in for them where only one core can see the memory. */
import type { AtomicOp, ElementType, Value } from '@lanewise/core/compiler';
import { lanesOf, type Update } from '../../lowering/program.js';
import { Accesses } from './accesses.js';
import type { Builder, Node, Place } from './builder.js';
import { forActiveLanes } from './lanes.js';
import { laneOf, upTo, WIDTH, type Registers } from './registers.js';
import { integerExtreme } from './scalar-ops.js';

export interface UpdateKind {
  readonly op: AtomicOp;
  readonly element: ElementType;
  readonly contended: boolean;
}

function newValue(code: Builder, { op, element }: UpdateKind, old: Node, [a, b]: readonly Node[]): Node {
  if (op === 'exchange') return a!;
  if (op === 'compareExchange') return code.op('select', b!, old, code.op('i32.eq', old, a!));
  if (op === 'min' || op === 'max') return integerExtreme(code, element === 'u32' ? `${op}U` : op, old, a!);
  return code.op(`${old.type}.${op}`, old, a!);
}

/** Gives the old element. */
export function updateElement(
  code: Builder,
  kind: UpdateKind,
  place: Place,
  operands: readonly Node[],
): Node {
  const { op, element, contended } = kind;
  const type = element === 'f32' ? 'f32' : 'i32';
  if (!contended) {
    const old = code.load(`${type}.load`, place);
    code.store(`${type}.store`, place, newValue(code, kind, old, operands));
    return old;
  }
  if (type === 'i32' && op !== 'min' && op !== 'max') {
    const name = op === 'exchange' ? 'xchg' : op === 'compareExchange' ? 'cmpxchg' : op;
    return code.atomic(`i32.atomic.rmw.${name}`, place, ...operands);
  }
  return code.loop([code.load('i32.load', place)], [type], ([bits], exit) => {
    const old = type === 'f32' ? code.op('f32.reinterpret_i32', bits!) : bits!;
    const next = newValue(code, kind, old, operands);
    // An update that changes nothing leaves the cache line shared.
    if (type === 'i32') exit(code.op('i32.eq', next, old), [old]);
    const nextBits = type === 'f32' ? code.op('i32.reinterpret_f32', next) : next;
    const found = code.atomic('i32.atomic.rmw.cmpxchg', place, bits!, nextBits);
    exit(code.op('i32.eq', found, bits!), [old]);
    return [found];
  })[0]!;
}

export function updateLanes(
  registers: Registers,
  update: Update,
  start: Place,
  element: ElementType,
): readonly Node[] {
  const { op, contended, rare, result } = update;
  const [index, mask, ...operands] = update.args as [Value, Value, ...Value[]];
  const [lanes, type] = [lanesOf(result), laneOf(result.type)];
  const places = new Accesses(registers, start, element, lanes).indexed(index);
  const inLane = (value: Value, lane: number): Node =>
    lanesOf(value) === 1
      ? registers.scalar(value)
      : registers.extract(type, registers.read(value, lanes)[Math.floor(lane / WIDTH)]!, lane % WIDTH);
  const olds = forActiveLanes(registers, {
    mask,
    lanes,
    // Beside a locked instruction a test costs nothing.
    isRare: rare || contended,
    idle: registers.code.constant(type, 0),
    one: (lane) =>
      updateElement(
        registers.code,
        { op, element, contended },
        places(lane),
        operands.map((operand) => inLane(operand, lane)),
      ),
  });
  return lanes === 1
    ? olds
    : upTo(lanes / WIDTH).map((part) => registers.join(type, olds.slice(part * WIDTH, (part + 1) * WIDTH)));
}
