/** Instructions that move values between lanes. */
import { isConstant, type ScalarType, type Value } from '@lanewise/core/compiler';
import { lanesOf, type Across, type Permute } from '../../lowering/program.js';
import type { Node } from './builder.js';
import { lanesPerRegister, shapeOf, upTo, WIDTH, type Registers } from './registers.js';

const FULL_MASK = 2 ** WIDTH - 1;

function everyLane({ code }: Registers, masks: readonly Node[]): Node {
  const common = masks.reduce((all, mask) => code.op('v128.and', all, mask));
  return code.op('i32.eq', code.op('i32x4.bitmask', common), code.int(FULL_MASK));
}

function anyLane({ code }: Registers, masks: readonly Node[]): Node {
  const bits = code.op(
    'i32x4.bitmask',
    masks.reduce((all, mask) => code.op('v128.or', all, mask)),
  );
  return code.op('i32.ne', bits, code.int(0));
}

/** Gives every lane the sum of all. */
function total(registers: Registers, type: ScalarType, vector: Node): Node {
  const count = lanesPerRegister(type);
  for (let distance = count / 2; distance >= 1; distance /= 2) {
    const swapped = registers.shuffle(
      vector,
      vector,
      upTo(count).map((lane) => lane ^ distance),
    );
    vector = registers.code.op(`${shapeOf(type)}.add`, vector, swapped);
  }
  return vector;
}

/** Of integers. */
function prefixSums(registers: Registers, parts: readonly Node[]): Node[] {
  const { code } = registers;
  const zero = registers.filled('i32', 0);
  let before = zero;
  return parts.map((part) => {
    let sums = part;
    for (let distance = 1; distance < WIDTH; distance *= 2) {
      const moved = registers.shuffle(
        zero,
        sums,
        upTo(WIDTH).map((lane) => WIDTH + lane - distance),
      );
      sums = code.op('i32x4.add', sums, moved);
    }
    sums = code.op('i32x4.add', sums, before);
    before = registers.shuffle(sums, sums, upTo(WIDTH).fill(WIDTH - 1));
    return code.op('i32x4.sub', sums, part);
  });
}

export function acrossLanes(registers: Registers, { op, args }: Across): readonly Node[] {
  const { code } = registers;
  const { type } = args[0]!;
  const parts = registers.read(args[0]!, lanesOf(args[0]!));
  switch (op) {
    case 'any':
      return [anyLane(registers, parts)];
    case 'all':
      return [everyLane(registers, parts)];
    case 'first': {
      const first = registers.extract(type, parts[0]!, 0);
      return [type === 'bool' ? code.op('i32.and', first, code.int(1)) : first];
    }
    case 'sum': {
      const folded = parts.reduce((sum, part) => code.op(`${shapeOf(type)}.add`, sum, part));
      return [registers.extract(type, total(registers, type, folded), 0)];
    }
    case 'prefix':
      return prefixSums(registers, parts);
  }
}

/** A shuffle takes two registers, so a result that draws on more takes them in one after another. */
export function permuteLanes(registers: Registers, { args, sources, result }: Permute): readonly Node[] {
  const count = lanesPerRegister(result.type);
  const inputs = args.flatMap((arg) => registers.read(arg, sources.length));
  const registerOf = (source: number): number => Math.floor(source / count);
  return registers.typesOf(result).map((_, part) => {
    const wanted = sources.slice(part * count, (part + 1) * count);
    const [first, ...others] = new Set(wanted.map(registerOf));
    let vector = inputs[first!]!;
    let places = wanted.map((source) => source % count);
    for (const next of others) {
      const picks = wanted.map((source, lane) =>
        registerOf(source) === next ? count + (source % count) : places[lane]!,
      );
      [vector, places] = [registers.shuffle(vector, inputs[next]!, picks), upTo(count)];
    }
    return registers.shuffle(vector, vector, places);
  });
}

export interface LaneWork {
  readonly mask: Value;
  readonly lanes: number;
  /** Leaves out the path for a full mask, to keep the code short. */
  readonly isRare: boolean;
  /** What an idle lane gives, if lanes give anything. */
  readonly idle?: Node;
  readonly one: (lane: number) => Node | void;
  /** Does the work of all the lanes, where that can be done at once. */
  readonly whole?: () => void;
}

/** Works on each active lane in turn, and gives what each gave. */
export function forActiveLanes(registers: Registers, work: LaneWork): readonly Node[] {
  const { code } = registers;
  const { mask, lanes, isRare, idle } = work;
  const one = (lane: number): Node[] => [work.one(lane) ?? []].flat();
  const whole = work.whole ?? (() => upTo(lanes).flatMap(one));
  const nothing = (count: number): Node[] => (idle ? upTo(count).map(() => idle) : []);
  if (isConstant(mask, 1)) return whole() ?? [];
  if (lanesOf(mask) === 1) return code.branch(registers.scalar(mask), whole, () => nothing(lanes));

  const masks = registers.read(mask, lanes);
  const some = (): readonly Node[] =>
    upTo(lanes).flatMap((lane) => {
      const bits = code.op('i32x4.bitmask', masks[Math.floor(lane / WIDTH)]!);
      return code.branch(
        code.op('i32.and', bits, code.int(1 << (lane % WIDTH))),
        () => one(lane),
        () => nothing(1),
      );
    });
  return isRare ? some() : code.branch(everyLane(registers, masks), whole, some, true);
}
