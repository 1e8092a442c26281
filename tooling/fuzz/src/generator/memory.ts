/** Stores and atomics, and the layouts that give each thread cells of its own. */
import { ELEMENTS } from '@lanewise/core/compiler';
import { code, line, type Code } from '../code.js';
import type { Random } from '../random.js';
import { anyValue, expression, isFree, literal, placeIn } from './expressions.js';
import { kindOf, pickVariable, type Access, type Scope } from './scope.js';

/** Operations of one list commute with each other. */
export const COMMUTING: readonly (readonly string[])[] = [
  ['Add'],
  ['Add'],
  ['Add', 'Sub'],
  ['Min'],
  ['Max'],
  ['And'],
  ['Or'],
  ['Xor'],
];
const ATOMICS = ['Add', 'Sub', 'Min', 'Max', 'And', 'Or', 'Xor', 'Exchange', 'CompareExchange'];

export interface Layout {
  readonly cell: (scope: Scope) => Code;
  /** About how many elements it spans for each thread. */
  readonly spread: number;
  readonly fields?: readonly string[];
}

/** Maps `thread`, which counts up to `count`, to cells that no other thread gets. */
export function ownedLayout(random: Random, thread: string, count: string, transposed: string): Layout {
  const offset = random.pick([0, 0, 0, 1, 3, -1, -5, 17]);
  const width = random.between(2, 4);
  const fixed = (text: string, spread = 1): Layout => ({ cell: () => code`${text}`, spread });
  const slot = (scope: Scope): Code =>
    scope.random.chance(0.7)
      ? code`${scope.random.between(0, width - 1)}`
      : code`(${expression(scope, 'i32', 0)} & ${width === 4 ? 3 : 1})`;
  const record = (): Layout => ({
    cell: (scope) => code`${thread} * ${width} + ${slot(scope)} + ${offset}`,
    fields: Array.from({ length: width }, (_, field) => `${thread} * ${width} + ${field + offset}`),
    spread: width,
  });
  return random.choose(
    [5, () => fixed(thread)],
    [3, () => fixed(`${thread} + ${offset}`)],
    [2, () => fixed(`${count} - 1 - ${thread} + ${offset}`)],
    [5, record],
    [2, () => ({ cell: (scope) => code`${slot(scope)} * ${count} + ${thread} + ${offset}`, spread: width })],
    [1, () => fixed(transposed)],
    [1, () => fixed(`${thread} ^ ${random.pick([1, 5, 8, 31, 'few', 'm'])}`)],
    [1, () => fixed(`(${thread} + ${random.between(1, 40)}) % ${count}`)],
    [1, () => fixed(`Math.floor(${thread} / m) * (m + 1) + (${thread} % m)`, 2)],
    [0.5, () => fixed(`(((${thread} + near) | 0) - near + ${offset}) | 0`)],
    [0.5, () => fixed(`Math.imul(${thread}, ${random.pick([0x40000001, 0x7fffffff, 0x10000001])})`)],
    [thread === 'id' && 1, () => fixed('order[id]')],
  );
}

/** Makes a statement about one element, with a bounds test where the style asks for one. */
function atElement(scope: Scope, array: Access, make: (place: Code) => Code): Code {
  const place = placeIn(scope, array);
  if (!scope.style.guarded || array.isAmple) return make(place);
  const name = scope.freshName('j');
  return code`{\nconst ${name} = ${place};\nif (${name} >= 0 && ${name} < ${array.name}.length) ${make(code`${name}`)}\n}`;
}

function store(scope: Scope, { name, element }: Access, place: Code): Code {
  const { random, style } = scope;
  const kind = kindOf(element);
  const isFloat = kind === 'f32' || kind === 'f64';
  const isNarrowFloat = ELEMENTS[element].coding !== undefined;
  const updates = isFloat ? (style.exact ? ['+=', '-='] : ['+=', '-=', '*=']) : ['+=', '-=', '^=', '|='];
  const converted = isFloat
    ? isNarrowFloat
      ? kind
      : random.pick(style.floats)
    : random.pick(['i32', 'u32', 'f32']);
  // JavaScript would round a sum straight to 16 bits, and a kernel rounds it to f32 first.
  return random.choose(
    [5, () => code`${name}[${place}] = ${anyValue(scope, kind)};`],
    [!isNarrowFloat && 3, () => code`${name}[${place}] ${random.pick(updates)} ${anyValue(scope, kind)};`],
    [1, () => code`${name}[${place}] = ${anyValue(scope, converted)};`],
    [0.7, () => code`${name}[${place}] = ${literal(scope, kind)};`],
    [!isFloat && 0.5, () => code`${name}[${place}]++;`],
  );
}

function privateAtomic(scope: Scope, { name, element }: Access, place: Code): Code {
  const kind = kindOf(element);
  const operation = scope.random.pick(kind === 'f32' ? ['Add', 'Min', 'Max'] : ATOMICS);
  const expected = operation === 'CompareExchange' ? code`${scope.random.between(0, 3)}, ` : '';
  const call = code`atomic${operation}(${name}, ${place}, ${expected}${anyValue(scope, kind)})`;
  const target = pickVariable(scope, (variable) => variable.kind === kind && isFree(variable));
  return target ? code`${target.name} = ${call};` : code`${call};`;
}

function combine(scope: Scope, { name, element }: Access, operation: string, place: Code): Code {
  const { random } = scope;
  // Sums of small whole numbers are exact, so floats too may be added in any order.
  const value =
    element === 'f32' ? code`f32(${anyValue(scope, 'i32')} & 3)` : anyValue(scope, kindOf(element));
  return code`atomic${operation}(${name}, ${place}, ${random.chance(0.3) ? 1 : value});`;
}

/** Whatever the order, the numbers that are handed out together cover one range, once each. */
function takeTickets(scope: Scope, { name }: Access): Code {
  const { random } = scope;
  const [count, first, k] = ['count', 'first', 'k'].map(scope.freshName) as [string, string, string];
  const counter = random.pick(['0', '1', 'few & 1', 'groupId.x & 1', 'id & 1']);
  const amount = random.chance(0.4) ? 1 : code`${anyValue(scope, 'i32')} & 3`;
  const take = code`const ${count} = ${amount}, ${first} = atomicAdd(${name}, ${counter}, ${count});`;
  return code`{\n${take}\nfor (let ${k} = ${first}; ${k} < ${first} + ${count}; ${k}++) atomicAdd(claimed, ${k} % claimed.length, 1);\n}`;
}

export function write(scope: Scope): Code {
  const { random } = scope;
  const writable = scope.arrays.filter((array) =>
    array.use === 'owned' ? array.writable : array.use !== 'read',
  );
  const array = writable[Math.floor(Math.sqrt(random.fraction()) * writable.length)]!;
  return writeTo(scope, array);
}

export function writeTo(scope: Scope, array: Access): Code {
  const { random } = scope;
  if (array.use === 'owned' && array.fields && random.chance(0.6)) {
    const stores = random
      .shuffled(array.fields)
      .map((field) => line(writeTo(scope, { ...array, fields: undefined, cell: () => code`${field}` })));
    return code`{\n${stores}}`;
  }
  if (array.use === 'tickets') return takeTickets(scope, array);
  return atElement(scope, array, (place) => {
    if (array.use === 'flag') return code`${array.name}[${place}] = 1;`;
    if (array.use === 'combine') return combine(scope, array, random.pick(array.operations), place);
    const atomic = array.use !== 'read' && array.atomics && ['i32', 'u32', 'f32'].includes(array.element);
    return atomic && random.chance(0.15) ? privateAtomic(scope, array, place) : store(scope, array, place);
  });
}
