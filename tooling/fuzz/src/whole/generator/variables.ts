/** Declarations and assignments, which keep each variable within the bound that it was declared with. */
import { code, sealed, type Code } from '../../code.js';
import { anyIndex, anyNumber, condition, fraction, safeIndex, whole, widest } from './expressions.js';
import { literal } from './leaves.js';
import { ELEMENT_BOUNDS, recent, type Scope } from './scope.js';
import { either, upTo, type Range } from './terms.js';

/** Most leave room for a sum or a product that reads the value. */
export function someRange(scope: Scope): Range {
  const bits = scope.random.pick([8, 17, 26, 26, 33, 33, 40, 48, 52]);
  return upTo(2 ** bits, widest(scope).finite || scope.random.chance(0.4));
}

export function mutable(scope: Scope): Code {
  const { random, style, visits } = scope;
  const name = scope.freshName('m');
  const range = someRange(scope);
  const base = upTo(range.bound / 2, range.finite);
  const start = random.choose(
    [3, () => code`${random.pick([0, 0, 1, -1])}`],
    [3, () => whole(scope, base, 1).code],
    [style.infinities && !range.finite && 3, () => code`${random.pick(['Infinity', '-Infinity'])}`],
  );
  scope.variables.push({ name, ...range, changes: { base, room: base.bound, visits } });
  return code`let ${name} = ${start};`;
}

function fixed(scope: Scope): Code {
  const name = scope.freshName('v');
  const isFraction = scope.style.quotients && scope.random.chance(0.2);
  const value = (isFraction ? fraction : whole)(scope, someRange(scope), scope.random.between(1, 2));
  scope.variables.push({
    name,
    bound: value.bound,
    finite: value.finite,
    ...(isFraction && { fraction: true }),
  });
  return code`const ${name} = ${value.code};`;
}

function arrayLiteral(scope: Scope): Code {
  const name = scope.freshName('t');
  const range = someRange(scope);
  const items = scope.random.several(1, 3, () => whole(scope, range, 1));
  scope.arrays.push({ name, kind: 'literal', ...either(...items) });
  return code`const ${name} = [${items.map((item) => code`${item.code}, `)}];`;
}

function localStore(scope: Scope, name: string): Code {
  const strays = scope.style.strayStores && scope.random.chance(0.5);
  const index = strays ? anyIndex(scope, 1) : safeIndex(scope, name, 1);
  return code`${name}[${index}] = ${anyNumber(scope, 2).code};`;
}

function localArray(scope: Scope): Code {
  const name = scope.freshName('a');
  const element = scope.random.pick(['i32', 'i32', 'u32', 'u32', 'u8', 'i8']);
  const first = localStore(scope, name);
  scope.arrays.push({ name, kind: 'local', ...upTo(ELEMENT_BOUNDS[element]) });
  return code`const ${name} = local(${element}, ${scope.random.between(1, 4)});\n${first}`;
}

export function declaration(scope: Scope): Code {
  return scope.random.choose(
    [5, () => fixed(scope)],
    [3, () => mutable(scope)],
    [0.6, () => arrayLiteral(scope)],
    [scope.inKernel && 0.8, () => localArray(scope)],
  );
}

export function canAssign({ variables }: Scope): boolean {
  return variables.some(({ changes }) => changes);
}

export function assignment(scope: Scope): Code {
  const { random, style } = scope;
  const variable = recent(
    random,
    scope.variables.filter(({ changes }) => changes),
  );
  const { name, changes } = variable;
  const { base, room, visits } = changes!;
  const times = scope.visits / visits;
  const locals = scope.arrays.filter(({ kind }) => kind === 'local');
  const value = (): Code => whole(scope, base, random.between(0, 2)).code;
  const added = (most: number): Code => {
    const step = whole(scope, upTo(most, base.finite), random.between(0, 2));
    changes!.room -= step.bound * times;
    return step.code;
  };
  const factor = Math.min(Math.floor(2 ** 52 / variable.bound), random.pick([3, 10, 31, 48271, 1664525]));
  const modulus = Math.min(base.bound, random.pick([65521, 1000003, 2 ** 31 - 1, 2 ** 32, 1e12 + 39]));
  const [extreme, beats] = random.pick([
    ['min', '<'],
    ['max', '>'],
  ]);
  return random.choose(
    [
      room >= 2 * times && 6,
      () => code`${name} ${random.pick(['+=', '+=', '-='])} ${added(room / times / 2)};`,
    ],
    [
      room >= 2 * times && 0.7,
      () => {
        changes!.room -= times;
        return code`${name}${random.pick(['++', '--'])};`;
      },
    ],
    [2, () => code`${name} = ${value()};`],
    [2.5, () => code`${name} = Math.${extreme}(${name}, ${value()});`],
    [
      1.5,
      () => {
        const rival = scope.freshName('v');
        return sealed(code`const ${rival} = ${value()};\nif (${rival} ${beats} ${name}) ${name} = ${rival};`);
      },
    ],
    [1.5, () => code`${name} = (${name} * ${factor} + ${value()}) % ${modulus};`],
    [
      base.bound >= 2 ** 32 && 1,
      () => code`${name} = (${name} * ${factor} + ${value()}) ${random.pick(['|', '>>>'])} 0;`,
    ],
    [
      base.bound >= 2 ** 32 && 0.7,
      () => code`${name} ${random.pick(['^=', '<<=', '>>>=', '&='])} ${value()};`,
    ],
    [0.5, () => code`${name} = ${condition(scope, 1)} ? -${name} : ${literal(scope, base.bound).code};`],
    [style.quotients && 0.7, () => code`${name} = (${name} - (${name} % ${factor})) / ${factor};`],
    [locals.length > 0 && 2, () => localStore(scope, random.pick(locals).name)],
  );
}
