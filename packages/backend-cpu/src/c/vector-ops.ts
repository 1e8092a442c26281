import { isConstant, type Operation, type Value } from '@lanewise/core/compiler';
import { lanesOf, type Across, type Permute } from '../lowering/program.js';
import { fromDoubles, joinWords, packWords, toDoubles, widenMask } from './doubles.js';
import { listLanes } from './prelude.js';
import { laneOf, type Registers } from './registers.js';
import { INFIX, ROUNDINGS, unprintable } from './scalar-ops.js';
import { VectorFunctions } from './vector-functions.js';

/** An expression for each register of the result. */
export function vectorOperation(registers: Registers, operation: Operation): string[] {
  const { prelude } = registers;
  const { op, args, result } = operation;
  const lanes = lanesOf(result);
  const count = registers.lanesPer('i32', lanes);
  const [a, b, c] = args.map((arg) => registers.read(arg, lanes)) as [string[], string[], string[]];
  const parts = registers.of(result).map((_, part) => part);

  if (op === 'select') {
    if (lanesOf(args[0]!) === 1)
      return parts.map((part) => `${registers.scalar(args[0]!)} ? ${b[part]} : ${c[part]}`);
    const functions = new VectorFunctions(
      prelude,
      laneOf(result.type),
      registers.lanesPer(result.type, lanes),
    );
    return parts.map((part) => {
      const mask = result.type === 'f64' ? widenMask(prelude, count, part % 2, a[part >> 1]!) : a[part]!;
      if (isConstant(args[2]!, 0)) return `(${functions.type})((${functions.bits})${b[part]} & ${mask})`;
      if (isConstant(args[1]!, 0)) return `(${functions.type})((${functions.bits})${c[part]} & ~${mask})`;
      return `${functions.select()}(${mask}, ${b[part]}, ${c[part]})`;
    });
  }

  const [fromDouble, toDouble] = [args[0]!.type === 'f64', result.type === 'f64'];
  if (toDouble && !fromDouble) {
    const doubles = prelude.type('f64', count / 2);
    return parts.map((part) =>
      op === 'fromWords'
        ? `(${doubles})${joinWords(prelude, count, part % 2, b[part >> 1]!, a[part >> 1]!)}`
        : `${toDoubles(prelude, count, part % 2, args[0]!.type as 'i32' | 'f32')}(${a[part >> 1]})`,
    );
  }
  if (fromDouble && !toDouble) {
    return parts.map((part) => {
      const halves = [2 * part, 2 * part + 1].map((half) =>
        INFIX[op] ? `${a[half]} ${INFIX[op]} ${b[half]}` : a[half]!,
      );
      if (op !== 'toInt' && op !== 'toFloat')
        return packWords(prelude, count, op === 'highWord' ? 1 : 0, halves);
      return `${fromDoubles(prelude, count, op === 'toInt' ? 'i32' : 'f32')}(${halves.join(', ')})`;
    });
  }
  return parts.map((part) => oneRegister(registers, operation, a[part]!, b?.[part] ?? '', c?.[part] ?? ''));
}

function oneRegister(
  registers: Registers,
  { op, args, result }: Operation,
  a: string,
  b: string,
  c: string,
): string {
  const { prelude } = registers;
  const lane = laneOf(args[0]!.type);
  const count = registers.lanesPer(result.type, lanesOf(result));
  const functions = new VectorFunctions(prelude, lane, count);
  const target = prelude.type(laneOf(result.type), count);
  const unsigned = (text: string): string => `(${prelude.type('u32', count)})${text}`;
  const shiftCount = (cast = (text: string): string => text): string =>
    lanesOf(args[1]!) === 1 ? `(${registers.scalar(args[1]!)} & 31)` : `(${cast(b)} & 31)`;

  if (INFIX[op]) return `${a} ${INFIX[op]} ${b}`;
  if (ROUNDINGS[op]) return `${functions.rounding(ROUNDINGS[op])}(${a})`;
  switch (op) {
    // Integers get here only with a constant divisor that cannot trap.
    case 'div':
    case 'rem':
      return `${a} ${op === 'div' ? '/' : '%'} ${b}`;
    case 'divU':
    case 'remU':
      return `(${target})(${unsigned(a)} ${op === 'divU' ? '/' : '%'} ${unsigned(b)})`;
    case 'neg':
      return `-${a}`;
    case 'not':
      return `~${a}`;
    case 'abs':
      return `${functions.abs()}(${a})`;
    case 'fma':
      return `${functions.fma()}(${a}, ${b}, ${c})`;
    case 'min':
    case 'max':
      return lane === 'i32' ? `${functions.pick(op)}(${a}, ${b})` : floatExtreme(functions, op, args, [a, b]);
    case 'minU':
    case 'maxU':
      return `${functions.pick(op === 'minU' ? 'min' : 'max', true)}(${a}, ${b})`;
    case 'shl':
    case 'shrU':
      return `(${target})(${unsigned(a)} ${op === 'shl' ? '<<' : '>>'} ${shiftCount(unsigned)})`;
    case 'shr':
      return `${a} >> ${shiftCount()}`;
    case 'ltU':
    case 'leU':
      return `${unsigned(a)} ${op === 'ltU' ? '<' : '<='} ${unsigned(b)}`;
    case 'toFloat':
      return `__builtin_convertvector(${a}, ${target})`;
    case 'toFloatU':
      return `__builtin_convertvector(${unsigned(a)}, ${target})`;
    case 'toInt':
      return `${functions.toInt()}(${a})`;
    case 'bitcast':
      return `(${target})${a}`;
    default:
      throw unprintable(op);
  }
}

/** Against a constant, one instruction gives JavaScript's answer: it passes its second operand's NaN on. */
function floatExtreme(
  functions: VectorFunctions,
  op: 'min' | 'max',
  args: readonly Value[],
  texts: readonly string[],
): string {
  const known = args.findIndex(
    (arg) => arg.kind === 'constant' && !Number.isNaN(arg.value) && !isConstant(arg, -0),
  );
  if (known < 0) return `${functions.floatExtreme(op)}(${texts.join(', ')})`;
  const picked = `${functions.pick(op)}(${texts[known]}, ${texts[1 - known]})`;
  // Adding 0 turns -0 into 0.
  return op === 'max' && isConstant(args[known]!, 0) ? `${picked} + ${texts[known]}` : picked;
}

export function acrossLanes(registers: Registers, { op, args }: Across): string[] {
  const value = args[0]!;
  const lanes = lanesOf(value);
  const count = registers.lanesPer(value.type, lanes);
  const parts = registers.read(value, lanes);
  const functions = new VectorFunctions(registers.prelude, laneOf(value.type), count);
  switch (op) {
    case 'any':
      return [`${functions.any()}(${parts.join(' | ')})`];
    case 'all':
      return [`!${functions.any()}(~(${parts.join(' & ')}))`];
    case 'first':
      return [`${parts[0]}[0]`];
    case 'sum':
      return [`${functions.sum()}(${parts.join(' + ')})`];
    case 'prefix':
      return parts.map((part, index) => {
        const before = index > 0 ? ` + ${functions.sum()}(${parts.slice(0, index).join(' + ')})` : '';
        return `${functions.prefix()}(${part})${before}`;
      });
  }
}

/** A shuffle takes two registers, so a result that draws on more takes them in one after another. */
export function permuteLanes(registers: Registers, { args, sources, result }: Permute): string[] {
  const count = registers.lanesPer(result.type, sources.length);
  const inputs = args.flatMap((arg) => registers.read(arg, sources.length));
  const indices = registers.prelude.bitsType(laneOf(result.type), count);
  return registers.of(result).map((_, part) => {
    const wanted = sources.slice(part * count, (part + 1) * count);
    const registerOf = (source: number): number => Math.floor(source / count);
    const [first, second = first, ...rest] = new Set(wanted.map(registerOf));
    let text = inputs[first!]!;
    for (const next of [second!, ...rest]) {
      const pick = (lane: number): number => {
        const source = wanted[lane]!;
        if (registerOf(source) === next) return count + (source % count);
        return next === second ? source % count : lane;
      };
      text = `SHUFFLE(${indices}, ${text}, ${inputs[next]}, ${listLanes(count, pick)})`;
    }
    return text;
  });
}
