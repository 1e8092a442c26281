/** Integers shaped like the addresses and bounds tests that the lowering has fast paths for. */
import { code, replaceable, type Code } from '../code.js';
import { pickVariable, type Scope } from './scope.js';

const STRIDES = [2, 2, 3, 4, 5, 8, 16, -1, -2, 33, 0x10000, 0x10000000, 0x40000001];
const SIZES = [1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 32, 64, 100];
const COMPARISONS = ['<', '<', '<', '<=', '>', '>=', '>=', '===', '!=='];

const integer = (inner: Code): Code => replaceable('i32', 'few', inner);

/** Integer arithmetic, with its wrap spelt out where JavaScript needs that. */
export function wrapping({ style, random }: Scope, inner: Code): Code {
  return style.exact || random.chance(0.05) ? code`((${inner}) | 0)` : code`(${inner})`;
}

export function product({ style, random }: Scope, a: Code, b: Code): Code {
  return style.exact || random.chance(0.1) ? code`Math.imul(${a}, ${b})` : code`(${a} * ${b})`;
}

/** A uniform integer of about the size of an array or a row. */
export function extent(scope: Scope): Code {
  const { random } = scope;
  return random.choose(
    [6, () => code`${random.pick(['n', 'w', 'w', 'h', 'm', 'm', 'few', 'ints.length'])}`],
    [2, () => code`(${random.pick(['n', 'w', 'm'])} - ${random.between(1, 3)})`],
    [4, () => code`${random.pick(SIZES)}`],
    [!scope.style.tame && 0.5, () => code`${random.pick(['si', 'near'])}`],
  );
}

function counterName(scope: Scope): string | undefined {
  return pickVariable(scope, ({ name }) => name.startsWith('k'))?.name;
}

function origin(scope: Scope): Code {
  const { random, style, uniform } = scope;
  const counter = counterName(scope);
  const axis = random.pick(['x', 'x', 'y', 'z'].slice(0, style.dimensions + 1));
  return random.choose(
    [!uniform && 4, () => code`id`],
    [!uniform && 3, () => code`globalId.${axis}`],
    [!uniform && 2, () => code`localId.${axis}`],
    [!uniform && 1, () => code`lid`],
    [1, () => code`${random.pick(['groupId', 'groupId', 'groupCount'])}.${axis}`],
    [style.tame ? 1.5 : 4, () => code`${pickVariable(scope, ({ kind }) => kind === 'i32')!.name}`],
    [counter !== undefined && 6, () => code`${counter!}`],
  );
}

export function index(scope: Scope, depth: number = scope.random.pick([0, 1, 1, 2, 2, 3])): Code {
  if (depth <= 0) return integer(origin(scope));
  const { random, style } = scope;
  const inner = (): Code => index(scope, depth - 1);
  const wrap = (text: Code): Code => wrapping(scope, text);
  const lookUp = (): Code => {
    const table = random.pick(['ints', 'starts', 'order', 'bytes', 'STEPS']);
    return style.guarded ? code`clamped(${table}, ${inner()})` : code`${table}[${inner()}]`;
  };
  const edge = (): Code => {
    const [i, size] = [inner(), extent(scope)];
    return random.pick([
      code`Math.min(${i}, ${size})`,
      code`Math.max(${i}, ${random.between(-1, 2)})`,
      code`Math.min(Math.max(${i}, 0), ${size})`,
      code`Math.max(0, Math.min(${size}, ${i}))`,
      code`(${i} < 0 ? 0 : ${i} > ${size} ? ${size} : ${i})`,
      code`(${i} >= ${size} ? ${wrap(code`${i} - ${size}`)} : ${i})`,
      code`(${i} < 0 ? ${wrap(code`${i} + ${size}`)} : ${i})`,
      wrap(code`Math.abs(${i})`),
    ]);
  };
  const quotient = (): Code => {
    const ratio = code`${inner()} / ${extent(scope)}`;
    // No clamp brings the NaN of 0 / 0 into bounds.
    return random.chance(0.5) || style.guarded ? code`((${ratio}) | 0)` : wrap(code`Math.floor(${ratio})`);
  };
  const stencil = (): Code => {
    const near = (axis: string, size: string): Code => {
      const step = random.chance(0.5) ? random.between(-2, 2) : (counterName(scope) ?? 1);
      const moved = wrap(code`globalId.${axis} + ${step}`);
      return random.chance(0.5) ? moved : code`Math.min(Math.max(${moved}, 0), ${size} - 1)`;
    };
    return wrap(code`${product(scope, near('y', 'h'), code`w`)} + ${near('x', 'w')}`);
  };
  const nearLimit = (): Code => {
    const far = random.pick(['near', String(2 ** 31 - random.between(1, 70))]);
    const beyond = code`((${inner()} + ${far}) | 0)`;
    return random.pick([beyond, code`((${beyond} - near) | 0)`, code`((${beyond} + near) | 0)`]);
  };
  return integer(
    random.choose(
      [6, () => wrap(code`${inner()} ${random.pick(['+', '-'])} ${random.between(1, 9)}`)],
      [3, () => wrap(code`${inner()} ${random.pick(['+', '+', '-'])} ${index(scope, 0)}`)],
      [2, () => wrap(code`${extent(scope)} - ${inner()}`)],
      [
        3,
        () =>
          wrap(
            code`${product(scope, inner(), code`${random.pick(style.tame ? STRIDES.slice(0, 5) : STRIDES)}`)} + ${random.between(0, 2)}`,
          ),
      ],
      [style.tame ? 0.5 : 3, () => wrap(code`${product(scope, inner(), extent(scope))} + ${inner()}`)],
      [style.dimensions > 1 && !scope.uniform && 4, stencil],
      [0.5, () => wrap(code`${inner()} >>> ${random.between(1, 4)} | 0`)],
      [0.2, () => code`Math.clz32(${inner()})`],
      [5, edge],
      [2, quotient],
      // A remainder by 0 is NaN, which no clamp brings into bounds.
      [2, () => wrap(code`${inner()} % ${extent(scope)}${style.guarded ? ' | 0' : ''}`)],
      [2, () => code`(${inner()} ${random.pick(['>>', '>>', '<<'])} ${random.between(0, 5)})`],
      [
        2,
        () =>
          code`(${inner()} ${random.pick(['&', '&', '^', '|'])} ${random.pick([1, 3, 7, 15, 16, 63, -4, -16])})`,
      ],
      [1, () => code`(${inner()} ^ ${counterName(scope) ?? extent(scope)})`],
      [style.tame ? 0.5 : 2, lookUp],
      [style.tame ? 0.2 : 1, nearLimit],
    ),
  );
}

export function boundsTest(scope: Scope): Code {
  const { random } = scope;
  const i = index(scope, random.between(0, 2));
  const comparison = random.pick(COMPARISONS);
  return random.choose(
    [5, () => code`(${i} ${comparison} ${extent(scope)})`],
    [1, () => code`(${extent(scope)} ${comparison} ${i})`],
    [2, () => code`(${i} ${comparison} ${random.between(0, 2)})`],
    [2, () => code`(${i} ${comparison} ${index(scope, 1)})`],
    [2, () => code`(${i} >= 0 && ${i} < ${extent(scope)})`],
    [1, () => code`(${i} >>> 0 ${comparison} ${extent(scope)} >>> 0)`],
  );
}
