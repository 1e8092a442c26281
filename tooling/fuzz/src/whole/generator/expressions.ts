/** Whole numbers, quotients, conditions and loads, which are made of one another. */
import { code, replaceable, type Code } from '../../code.js';
import { asWhole, leaf, literal, positiveNumber, ROUNDINGS } from './leaves.js';
import { recent, wholeVariables, type Scope } from './scope.js';
import { ANY, constant, either, fractionTerm, isWithin, term, upTo } from './terms.js';
import { SIGNED_WORD, UNSIGNED_WORD, type Range, type Term } from './terms.js';

type Maker = (scope: Scope, limit: Range, depth: number) => Term;

const COMPARISONS = ['<', '<', '<=', '>', '>=', '===', '!=='];
const PREDICATES = ['Number.isNaN', 'Number.isFinite', 'Number.isInteger', 'isNaN', 'isFinite'];

/** The widest range that the program's style allows. */
export function widest({ style }: Scope): Range {
  return { ...ANY, finite: !style.infinities };
}

/** Brings a whole number within `limit`, in one of the ways that programs do. */
function fitted(scope: Scope, value: Term, limit: Range): Term {
  if (isWithin(value, limit)) return value;
  const { random } = scope;
  const most = positiveNumber(scope, limit.bound);
  const mask = 2 ** Math.min(Math.floor(Math.log2(most + 1)), 31) - 1;
  const keeps = value.finite || !limit.finite;
  const narrowed = upTo(most, value.finite);
  const divisor = Math.ceil(value.bound / limit.bound);
  return random.choose(
    [keeps && 3, () => term(narrowed)`(${value} % ${most})`],
    [keeps && 1, () => term(narrowed)`Math.min(Math.max(${value}, -${most}), ${most})`],
    [keeps && 1, () => term(upTo(limit.bound, value.finite))`Math.trunc(${value} / ${divisor})`],
    [1, () => term(upTo(mask))`(${value} & ${mask})`],
    [limit.bound >= 2 ** 31 && 1, () => term(SIGNED_WORD)`(${value} | 0)`],
  );
}

/** Two operands whose sum is within `limit`. */
function addends(
  scope: Scope,
  limit: Range,
  depth: number,
  makeFirst: Maker,
  makeSecond: Maker,
): [Term, Term] {
  const first = makeFirst(scope, upTo(limit.bound / 2, limit.finite), depth);
  return [first, makeSecond(scope, upTo(limit.bound - first.bound, limit.finite), depth)];
}

/** Two operands whose product is within `limit`. The second is whole. */
function factors(scope: Scope, limit: Range, depth: number, makeFirst: Maker): [Term, Term] {
  const share = scope.random.pick([0.5, 0.5, 0.62, 0.8]);
  const first = makeFirst(scope, upTo(limit.bound ** share, limit.finite), depth);
  return [first, whole(scope, upTo(limit.bound / first.bound, limit.finite), depth)];
}

const sumOf = (a: Range, b: Range): Range => upTo(a.bound + b.bound, a.finite && b.finite);
const productOf = (a: Range, b: Range): Range => upTo(a.bound * b.bound, a.finite && b.finite);

/** Here `finite` also says that it is not 0. */
function divisor(scope: Scope, finite: boolean, depth: number): Term {
  const { random } = scope;
  if (random.chance(0.45)) {
    const value = positiveNumber(scope, ANY.bound) * (random.chance(0.1) ? -1 : 1);
    // The reducer's 1 is no zero either.
    return constant(value);
  }
  const value = whole(scope, { ...ANY, finite }, depth - random.between(0, 1));
  if (!finite) return { ...value, finite };
  return { ...value, code: code`(${value.code} || ${positiveNumber(scope, value.bound)})` };
}

const sum: Maker = (scope, limit, depth) => {
  const [a, b] = scope.random.shuffled(addends(scope, limit, depth, whole, whole)) as [Term, Term];
  return term(sumOf(a, b))`(${a} ${scope.random.pick(['+', '-'])} ${b})`;
};

const product: Maker = (scope, limit, depth) => {
  const [a, b] = scope.random.shuffled(factors(scope, limit, depth, whole)) as [Term, Term];
  return term(productOf(a, b))`(${a} * ${b})`;
};

const remainder: Maker = (scope, limit, depth) => {
  const [a, b] = [whole(scope, { ...ANY, finite: limit.finite }, depth), divisor(scope, limit.finite, depth)];
  // An infinite divisor leaves the dividend as it is.
  const bound = b.finite ? Math.min(a.bound, b.bound) : a.bound;
  return term(upTo(bound, a.finite && b.finite))`(${a} % ${b.code})`;
};

const power: Maker = (scope, limit, depth) => {
  const { random } = scope;
  if (random.chance(0.4)) {
    const most = Math.max(1, Math.floor(Math.log2(limit.bound)) - 1);
    const raw = whole(scope, { ...ANY, finite: true }, depth).code;
    const exponent = random.pick([
      code`Math.abs(${raw} % ${most + 1})`,
      code`Math.max(0, Math.min(${raw}, ${most}))`,
      code`(${raw} & ${most})`,
    ]);
    return term(upTo(2 ** most))`(2 ** ${exponent})`;
  }
  const exponent = random.pick([2, 2, 2, 3, 3, 4, 1, 0]);
  const base = whole(scope, upTo(limit.bound ** (1 / Math.max(exponent, 1)) - 1, limit.finite), depth);
  const tag = term(upTo(base.bound ** exponent, base.finite));
  return random.chance(0.7) ? tag`(${base} ** ${exponent})` : tag`Math.pow(${base}, ${exponent})`;
};

const unary: Maker = (scope, limit, depth) => {
  const operator = scope.random.pick(['-', '-', 'Math.abs', 'Math.abs', 'Math.sign', 'Math.floor']);
  const isSign = operator === 'Math.sign';
  const a = whole(scope, isSign ? { ...ANY, finite: limit.finite } : limit, depth);
  return term(isSign ? upTo(1, a.finite) : a)`(${operator}(${a}))`;
};

const choice: Maker = (scope, limit, depth) => {
  const { random } = scope;
  const [a, b] = [whole(scope, limit, depth), whole(scope, limit, depth)];
  const tag = term(either(a, b));
  return random.choose(
    [3, () => tag`Math.${random.pick(['min', 'max'])}(${a}, ${b})`],
    [3, () => tag`(${condition(scope, depth)} ? ${a} : ${b})`],
    [1, () => tag`(${a} ${random.pick(['&&', '||'])} ${b})`],
  );
};

const bitwise: Maker = (scope, _, depth) => {
  const { random } = scope;
  const operand = (): Term => anyNumber(scope, depth);
  const count = random.between(0, 31);
  return random.choose(
    [3, () => term(SIGNED_WORD)`(${operand()} ${random.pick(['&', '|', '^', '<<', '>>'])} ${operand()})`],
    [1, () => term(SIGNED_WORD)`(${operand()} | 0)`],
    [1, () => term(UNSIGNED_WORD)`(${operand()} >>> ${random.chance(0.7) ? 0 : operand()})`],
    [1, () => term(upTo(2 ** (32 - count)))`(${operand()} ${random.pick(['>>', '>>>'])} ${count})`],
    [0.5, () => term(SIGNED_WORD)`(~${operand()})`],
    [1, () => term(SIGNED_WORD)`Math.imul(${operand()}, ${operand()})`],
    [0.5, () => term(upTo(32))`Math.clz32(${operand()})`],
  );
};

const rounded: Maker = (scope, limit, depth) => {
  const value = fraction(scope, limit, depth);
  return term(value)`Math.${scope.random.pick(ROUNDINGS)}(${value})`;
};

const call: Maker = (scope, _, depth) => {
  const { name, params, result } = scope.random.pick(scope.callees);
  const args = params.map((param, place) => code`${place > 0 ? ', ' : ''}${whole(scope, param, depth).code}`);
  return term(result)`${name}(${code`${args}`})`;
};

/** Often in bounds, often just outside them, and now and then in bounds only by its low bits. */
export function anyIndex(scope: Scope, depth: number): Code {
  const { random, style, inKernel } = scope;
  const near = (): Code => whole(scope, { ...widest(scope), bound: 9 }, depth).code;
  const start = inKernel && random.chance(0.5) ? 'id' : random.between(0, 3);
  return random.choose(
    [3, () => code`${start} + ${near()}`],
    [2, () => whole(scope, widest(scope), depth).code],
    [1, () => code`${start} + ${near()} * ${random.pick([2 ** 30, 2 ** 31, 2 ** 32])}`],
    [style.quotients && 0.5, () => code`(${start} + ${near()}) / 2`],
  );
}

/** In bounds, for an array that is not empty. */
export function safeIndex(scope: Scope, array: string, depth: number): Code {
  const raw = whole(scope, { ...ANY, finite: true }, depth).code;
  return scope.random.pick([
    code`Math.min(Math.max(${raw}, 0), ${array}.length - 1)`,
    code`Math.abs(${raw}) % ${array}.length`,
    code`((${raw} % ${array}.length) + ${array}.length) % ${array}.length`,
  ]);
}

const load: Maker = (scope, limit, depth) => {
  const { random, style } = scope;
  const array = recent(random, scope.arrays);
  const { name } = array;
  const other = array.floats ? constant(random.between(0, 9)) : whole(scope, limit, depth - 1);
  const tag = term(either(array, other));
  const variables = wholeVariables(scope, ANY);
  const at = variables.length > 0 ? recent(random, variables).name : '1';
  const present = random.pick([`${name}[${at}] !== undefined`, `typeof ${name}[${at}] === 'number'`]);
  const loaded = random.choose(
    [array.kind !== 'list' && 3, () => term(array)`${name}[${safeIndex(scope, name, depth)}]`],
    [1.5, () => tag`(${at} >= 0 && ${at} < ${name}.length ? ${name}[${at}] : ${other})`],
    [style.strayLoads && 5, () => tag`(${name}[${anyIndex(scope, depth)}] ?? ${other})`],
    [style.strayLoads && 1, () => tag`(${present} ? ${name}[${at}] : ${other})`],
  );
  return asWhole(scope, array, loaded);
};

/** A whole number within `limit`, or NaN or an infinity if that allows one. */
export function whole(scope: Scope, asked: Range, depth: number): Term {
  const { random, style, arrays, callees } = scope;
  const limit = upTo(asked.bound, asked.finite || !style.infinities);
  if (depth <= 0 || random.chance(0.12)) return fitted(scope, leaf(scope, limit), limit);
  const make = random.choose<Maker>(
    [limit.bound >= 2 && 5, () => sum],
    [4, () => product],
    [2.5, () => remainder],
    [1, () => power],
    [1.5, () => unary],
    [2.5, () => choice],
    [2, () => bitwise],
    [style.quotients && 3.5, () => rounded],
    [arrays.length > 0 && 1.5, () => load],
    [callees.length > 0 && 3, () => call],
    [0.3, () => () => term(upTo(1))`(+!${condition(scope, depth - 1)})`],
  );
  // A value that is made too wide and then narrowed is where a compiler must keep the high bits.
  const room = random.chance(0.25) ? { ...limit, bound: ANY.bound } : limit;
  return fitted(scope, make(scope, room, depth - 1), limit);
}

/** One division. A whole divisor makes nothing larger, unless it is 0. */
export function quotient(scope: Scope, limit: Range, depth: number, makeDividend: Maker = whole): Term {
  const finite = limit.finite || !scope.style.infinities;
  const [a, b] = [makeDividend(scope, limit, depth), divisor(scope, finite, depth)];
  return fractionTerm(upTo(a.bound, a.finite && b.finite))`(${a} / ${b.code})`;
}

export function fraction(scope: Scope, limit: Range, depth: number): Term {
  const { random } = scope;
  const variables = scope.variables.filter((variable) => variable.fraction && isWithin(variable, limit));
  const nested = depth > 0 && limit.bound >= 2;
  const wholeOrNot = random.pick([whole, whole, fraction]);
  return random.choose(
    [7, () => quotient(scope, limit, depth)],
    [
      variables.length > 0 && 5,
      () => {
        const variable = random.pick(variables);
        return fractionTerm(variable)`${variable.name}`;
      },
    ],
    [
      nested && 2.5,
      () => {
        const [a, b] = random.shuffled(addends(scope, limit, depth - 1, fraction, wholeOrNot)) as [
          Term,
          Term,
        ];
        return fractionTerm(sumOf(a, b))`(${a} ${random.pick(['+', '-'])} ${b})`;
      },
    ],
    [
      nested && 1.5,
      () => {
        const [a, b] = random.shuffled(factors(scope, limit, depth - 1, fraction)) as [Term, Term];
        return fractionTerm(productOf(a, b))`(${a} * ${b})`;
      },
    ],
    [nested && 0.5, () => quotient(scope, limit, depth - 1, fraction)],
    [
      nested && 1,
      () => {
        const [a, b] = [fraction(scope, limit, depth - 1), wholeOrNot(scope, limit, depth - 1)];
        const sign = random.pick(['', '-']);
        return fractionTerm(either(a, b))`(${condition(scope, depth - 1)} ? ${sign}${a} : ${b})`;
      },
    ],
  );
}

/** For a use that takes a fraction as well as a whole number. */
export function anyNumber(scope: Scope, depth: number): Term {
  const make = scope.style.quotients && scope.random.chance(0.15) ? fraction : whole;
  return make(scope, widest(scope), depth);
}

export function condition(scope: Scope, depth: number): Code {
  const { random, style, arrays } = scope;
  const operand = (): Code => anyNumber(scope, depth).code;
  const other = (): Code => (random.chance(0.4) ? literal(scope, ANY.bound).code : operand());
  const nested = (): Code => condition(scope, depth - 1);
  const absent = random.pick(['=== undefined', '!== undefined', '== null']);
  const test = random.choose(
    [6, () => code`(${operand()} ${random.pick(COMPARISONS)} ${other()})`],
    [1.5, () => code`(${random.pick(['', '!'])}${operand()})`],
    [0.7, () => code`(${operand()} & 1)`],
    [depth > 0 && 1.5, () => code`(${nested()} ${random.pick(['&&', '||'])} ${nested()})`],
    [style.infinities && 0.7, () => code`${random.pick(PREDICATES)}(${operand()})`],
    [
      style.strayLoads && arrays.length > 0 && 0.7,
      () => code`(${random.pick(arrays).name}[${anyIndex(scope, depth)}] ${absent})`,
    ],
  );
  return replaceable('condition', 'true', test);
}
