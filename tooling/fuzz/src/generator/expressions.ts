import { code, replaceable, type Code } from '../code.js';
import { boundsTest, index, product, wrapping } from './indices.js';
import {
  anyKind,
  kindOf,
  pickVariable,
  uniformly,
  type Access,
  type InnerFunction,
  type Kind,
  type Scope,
} from './scope.js';

/** The scalar arguments that stand in for any value of their kind. */
const STUBS: Readonly<Record<Kind, string>> = {
  i32: 'few',
  u32: 'su',
  f32: 'sf',
  f64: 'sd',
  bool: '(few > 2)',
};

const INTEGERS = [0, 1, 1, 2, 3, 5, 7, 8, 31, 32, 33, 255, 1000, -1, -2, -7, 65536, 2147483647, -2147483648];
const UNSIGNED = [0, 1, 2, 3, 7, 10, 256, 0x7fffffff, 0x80000000, 0x9e3779b9, 0xffffffff];
/** Each is an f32, so a literal is the same number in JavaScript and in a kernel. */
const FLOATS = ['0', '1', '1', '2', '3', '0.5', '0.25', '1.5', '-1', '-0.75', '10', '-2.5', '1024', '0.0625'];
const RARE_FLOATS = ['-0', 'Infinity', '-Infinity', 'NaN', '16777216', '8589934592'];
/** No f32 holds these. */
const DECIMALS = ['0.1', '1e-3', '2.7', 'Math.PI', 'Number.EPSILON', '(1 / 3)'];
const COMPARISONS = ['<', '<=', '>', '>=', '===', '!==', '==', '!='];
const EXACT_FUNCTIONS = ['abs', 'floor', 'ceil', 'trunc', 'round', 'sign'];
const FUNCTIONS =
  'exp exp log sin cos tanh expm1 log2 log10 log1p tan asin acos atan sinh cosh asinh acosh atanh cbrt';

export function literal({ random, style }: Scope, kind: Kind): Code {
  if ((kind === 'f64' || (kind === 'f32' && !style.exact)) && random.chance(0.15))
    return code`${random.pick(DECIMALS)}`;
  if (kind === 'bool') return code`${random.pick(['true', 'false'])}`;
  const pool =
    kind === 'i32' ? INTEGERS : kind === 'u32' ? UNSIGNED : random.chance(0.05) ? RARE_FLOATS : FLOATS;
  const text = String(random.pick<string | number>(pool));
  return text.startsWith('-') ? code`(${text})` : code`${text}`;
}

/** An index at which this thread may touch the array. */
export function placeIn(scope: Scope, array: Access): Code {
  if (array.use === 'owned') return array.cell(scope);
  const { random } = scope;
  if (array.use === 'private' && array.fixed) return code`${random.between(0, 4)}`;
  const small = array.use !== 'read' || /^[A-Z]/.test(array.name);
  return random.choose(
    [6, () => index(scope)],
    [2, () => index(uniformly(scope))],
    [1, () => code`${random.between(0, 4)}`],
    [small ? 5 : 1, () => code`(${expression(scope, 'i32', 1)} & ${random.pick([1, 3, 7, 31])})`],
    [0.3, () => expression(scope, 'i32', 1)],
  );
}

function load(scope: Scope, kind: Kind): Code {
  const readable = scope.arrays.filter(
    (array) =>
      kindOf(array.element) === kind &&
      (scope.uniform
        ? array.use === 'read' && !array.varies
        : ['read', 'owned', 'private'].includes(array.use)),
  );
  if (readable.length === 0) return code`${STUBS[kind]}`;
  // Shared and local arrays come last.
  const array = readable[Math.floor(Math.sqrt(scope.random.fraction()) * readable.length)]!;
  const place = placeIn(scope, array);
  if (!scope.style.guarded || array.isAmple) return code`${array.name}[${place}]`;
  const guard = array.use === 'owned' || scope.random.chance(0.5) ? 'tested' : 'clamped';
  return code`${guard}(${array.name}, ${place})`;
}

function leaf(scope: Scope, kind: Kind): Code {
  const { random } = scope;
  return random.choose(
    [5, () => code`${pickVariable(scope, (variable) => variable.kind === kind)?.name ?? STUBS[kind]}`],
    [kind !== 'bool' && (scope.style.tame ? 7 : 3), () => load(scope, kind)],
    [kind === 'i32' && 1.5, () => index(scope)],
    [kind === 'bool' && 8, () => boundsTest(scope)],
  );
}

/** Makes the operands of one operation. Only `right` may be a literal, so the operation has a type. */
interface Operands {
  readonly of: (kind: Kind) => Code;
  readonly right: (kind: Kind) => Code;
}

/** For a cast that saturates. It would take a whole literal in an arm of `?:` for an integer, and keep its bits. */
function surelyFloat({ random, style }: Scope, { of }: Pick<Operands, 'of'>): Code {
  const kind = random.pick(style.floats);
  return style.exact ? code`${kind}(${of(kind)})` : of(kind);
}

function signed(scope: Scope, { of, right }: Operands): Code {
  const { random, style } = scope;
  const wrap = (inner: Code): Code => wrapping(scope, inner);
  const either = (): Kind => random.pick(['i32', 'i32', 'u32']);
  const float = (): Code => of(random.pick(style.floats));
  const bits = (): Code => {
    const { name } = pickVariable(scope, ({ kind }) => kind === 'f32')!;
    return code`bitcast(i32, ${name} === ${name} ? ${name} : f32(0))`;
  };
  /** It stays exact on its way to being rounded. */
  const quotient = (): Code => {
    const ratio = code`${of(either())} / ${right(either())}`;
    const carried = random.choose(
      [1, () => code`-(${ratio})`],
      [1, () => code`${of('bool')} ? ${ratio} : ${right('i32')}`],
      [1, () => code`swapped(0, ${ratio})[0]`],
    );
    return code`${random.pick(['', 'Math.floor', 'Math.ceil', 'Math.trunc'])}(${carried})`;
  };
  return random.choose(
    [6, () => wrap(code`${of('i32')} ${random.pick(['+', '-'])} ${right('i32')}`)],
    [2, () => product(scope, of('i32'), right('i32'))],
    [4, () => code`(${of(either())} ${random.pick(['&', '|', '^', '^', '<<', '>>'])} ${right(either())})`],
    [
      1,
      () =>
        code`(${random.pick(['', 'Math.floor', 'Math.ceil', 'Math.trunc'])}(${of(either())} / ${right(either())}) | 0)`,
    ],
    [1, () => code`((${of(either())} % ${right(either())}) | 0)`],
    [1.5, () => code`Math.${random.pick(['min', 'max'])}(${of('i32')}, ${right('i32')})`],
    [0.4, () => code`(Math.${random.pick(['min', 'max'])}(${of('i32')}, ${of('u32')}) | 0)`],
    [
      1.5,
      () =>
        wrap(
          code`${random.pick(['-', '~', 'Math.abs', 'Math.sign', 'Math.clz32', 'popcount', 'countTrailingZeros'])}(${of('i32')})`,
        ),
    ],
    [0.4, () => code`mulHigh(${of(either())}, ${right(either())})`],
    [1, () => code`i32(${float()})`],
    [0.7, () => code`(${float()} | 0)`],
    [0.7, () => code`(${of('bool')} ${random.pick(['? 1 : 0', '| 0'])})`],
    [!style.exact && 0.5, () => code`i32(${of('u32')})`],
    [0.4, bits],
    [
      0.6,
      () =>
        code`${random.pick(['u8', 'i8', 'u16', 'i16'])}(${style.exact || random.chance(0.5) ? surelyFloat(scope, { of }) : of(either())})`,
    ],
    [0.5, () => code`(${quotient()} | 0)`],
    [0.2, () => code`(-(${of(either())} % ${right(either())}) | 0)`],
    [0.4, () => wrap(code`${of('bool')} ${random.pick(['+', '-'])} ${of(random.pick(['bool', 'i32']))}`)],
    [0.3, () => code`Math.${random.pick(['min', 'max'])}(${of('i32')}, ${right('i32')}, ${right('i32')})`],
    [0.4, () => code`GRID[${of('i32')} & 1]${random.pick([code`.cells[${of('i32')} & 3]`, code`.size`])}`],
  );
}

function unsigned(scope: Scope, { of, right }: Operands): Code {
  const { random, style } = scope;
  const wrap = (inner: Code): Code =>
    style.exact || random.chance(0.5) ? code`((${inner}) >>> 0)` : code`u32(${inner})`;
  return random.choose(
    [4, () => wrap(code`${of('u32')} ${random.pick(['+', '-', '^', '&', '|', '/', '%'])} ${right('u32')}`)],
    [1, () => wrap(product(scope, of('u32'), right('u32')))],
    [3, () => code`(${of(random.pick(['i32', 'u32']))} >>> ${right('i32')})`],
    [1, () => code`Math.${random.pick(['min', 'max'])}(${of('u32')}, ${right('u32')})`],
    [0.4, () => code`mulHighUnsigned(${of('i32')}, ${right('u32')})`],
    [1, () => wrap(of('i32'))],
    [1, () => code`u32(${surelyFloat(scope, { of })})`],
    [0.5, () => code`(${of(random.pick(style.floats))} >>> 0)`],
  );
}

function floating(scope: Scope, kind: Kind, { of, right }: Operands): Code {
  const { random, style } = scope;
  const cast = kind === 'f32' ? random.pick(['f32', 'Math.fround']) : 'f64';
  const round = (inner: Code): Code => code`${style.exact ? cast : ''}(${inner})`;
  const sign = (): string => random.pick(['+', '-']);
  return random.choose(
    [8, () => round(code`${of(kind)} ${random.pick(['+', '+', '-', '*', '*', '/'])} ${right(kind)}`)],
    [2, () => round(code`${round(code`${of(kind)} * ${right(kind)}`)} ${sign()} ${right(kind)}`)],
    [1, () => round(code`${right(kind)} ${sign()} ${round(code`${of(kind)} * ${of(kind)}`)}`)],
    [1.5, () => code`Math.${random.pick(['min', 'max'])}(${of(kind)}, ${right(kind)})`],
    [1.5, () => code`Math.${random.pick(EXACT_FUNCTIONS)}(${of(kind)})`],
    [0.6, () => round(code`Math.sqrt(Math.abs(${of(kind)}))`)],
    [0.6, () => code`(-${of(kind)})`],
    // Minifiers move these minus signs to the first operand.
    [
      !style.exact && 0.4,
      () => round(code`-(${of(random.pick([kind, 'i32', 'u32']))} ${random.pick(['*', '/'])} ${of(kind)})`),
    ],
    [!style.exact && 0.4, () => code`(-(${of(kind)} * ${right(kind)}) ${sign()} ${of(kind)})`],
    [0.3, () => code`(${of(kind)} % ${right(kind)})`],
    [2.5, () => code`${cast}(${of(random.pick(['i32', 'i32', 'u32', ...style.floats]))})`],
    [kind === 'f32' && 0.2, () => code`bitcast(f32, ${of('i32')})`],
    [kind === 'f32' && 0.5, () => code`${random.pick(['f16', 'bf16'])}(${of(kind)})`],
    [kind === 'f64' && 1, () => round(code`${of('f32')} ${random.pick(['+', '*', '/'])} ${of(kind)}`)],
    [0.5, () => code`${cast}(${of('bool')} ? ${of(random.pick(['i32', 'u32']))} : ${of(kind)})`],
    [
      !style.exact && 0.3,
      () => code`(${of(kind)} ** ${random.pick(['2', '3', '0.5', '-1', '1.5', '-0.5'])})`,
    ],
    [!style.exact && 0.8, () => code`(${of(kind)} ${random.pick(['+', '*'])} ${of('i32')})`],
    [!style.exact && 0.3, () => code`${cast}(${of('i32')} / ${right('i32')})`],
    [!style.exact && 0.8, () => code`Math.${random.pick(FUNCTIONS.split(' '))}(${of(kind)})`],
    [
      !style.exact && 0.3,
      () => code`Math.${random.pick(['pow', 'atan2', 'hypot'])}(${of(kind)}, ${right(kind)})`,
    ],
  );
}

function logical(scope: Scope, { of, right }: Operands): Code {
  const { random, style } = scope;
  const kind = random.pick(['i32', 'u32', ...style.floats, ...style.floats]);
  const comparison = random.pick(COMPARISONS);
  return random.choose(
    [5, () => code`(${of(kind)} ${comparison} ${right(kind)})`],
    [0.6, () => code`(${of('i32')} ${comparison} ${of('u32')})`],
    [0.6, () => code`(${of(random.pick(['i32', 'u32']))} ${comparison} ${right(random.pick(style.floats))})`],
    [3, () => boundsTest(scope)],
    [2, () => code`((${of('i32')} & ${random.pick([1, 2, 3, 8])}) ${random.pick(['===', '!=='])} 0)`],
    [3, () => code`(${of('bool')} ${random.pick(['&&', '&&', '||', '||', '===', '!=='])} ${of('bool')})`],
    [1, () => code`(!${of(random.pick(['bool', 'bool', kind]))})`],
  );
}

export function call({ name, first, params }: InnerFunction, of: (kind: Kind) => Code): Code {
  const args = [...(first ? [code`${first}`] : []), ...params.map(of)];
  return code`${name}(${args.map((arg, at) => code`${at > 0 ? ', ' : ''}${arg}`)})`;
}

/** A value of the kind that is never a bare literal. */
export function expression(
  scope: Scope,
  kind: Kind,
  depth = scope.random.between(1, scope.style.tame ? 2 : 3),
): Code {
  const { random } = scope;
  const of = (wanted: Kind): Code =>
    expression(scope, wanted, random.between(Math.max(depth - 2, 0), depth - 1));
  const right = (wanted: Kind): Code => (random.chance(0.35) ? literal(scope, wanted) : of(wanted));
  const callable = scope.uniform ? [] : scope.functions.filter(({ result }) => result === kind);
  const target = scope.uniform
    ? undefined
    : pickVariable(scope, (found) => found.kind === kind && isFree(found));
  const operation = (): Code => {
    if (kind === 'i32') return signed(scope, { of, right });
    if (kind === 'u32') return unsigned(scope, { of, right });
    return kind === 'bool' ? logical(scope, { of, right }) : floating(scope, kind, { of, right });
  };
  const made =
    depth <= 0
      ? leaf(scope, kind)
      : random.choose(
          [12, operation],
          [1.5, () => code`(${of('bool')} ? ${of(kind)} : ${kind === 'u32' ? of(kind) : right(kind)})`],
          [callable.length > 0 && 3, () => call(random.pick(callable), of)],
          [kind !== 'bool' && 0.4, () => code`(${of(kind)} ${random.pick(['&&', '||'])} ${of(kind)})`],
          [
            target !== undefined && kind === 'i32' && !scope.style.exact && 0.3,
            () => code`(${random.pick([`${target!.name}++`, `--${target!.name}`])})`,
          ],
          [target !== undefined && 0.3, () => code`(${target!.name} = ${of(kind)})`],
          [kind === 'u32' && !scope.uniform && 2, () => code`advance(rng)`],
          [0.1, () => code`(${of(anyKind(scope))}, ${of(kind)})`],
        );
  return replaceable(kind, STUBS[kind], made);
}

/** It may be given any value, anywhere. */
export function isFree({ mutable, uniform }: { mutable?: boolean; uniform?: boolean }): boolean {
  return mutable === true && uniform !== true;
}

/** Often uniform, since the lowering treats that case apart. */
export function anyValue(scope: Scope, kind: Kind): Code {
  const { random } = scope;
  return random.choose(
    [7, () => expression(scope, kind)],
    [2, () => expression(uniformly(scope), kind, random.between(0, 2))],
    [kind === 'i32' && 3, () => index(scope)],
    [kind === 'bool' && 5, () => expression(scope, kind, 0)],
  );
}
