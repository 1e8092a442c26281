/**
 * Code with barriers. It is a series of phases that each end in one, and within a phase each shared array
 * has a single race-free use.
 */
import type { ArrayElement } from '@lanewise/core/compiler';
import { code, line, sealed, type Code } from '../code.js';
import { anyValue, expression } from './expressions.js';
import { extent } from './indices.js';
import { loopShape } from './loops.js';
import { COMMUTING, ownedLayout, writeTo } from './memory.js';
import {
  groupThreads,
  innerScope,
  kindOf,
  pickVariable,
  uniformly,
  type Access,
  type Scope,
} from './scope.js';
import { block, declaration, observe, statements } from './statements.js';
import { subgroupDeclaration } from './subgroups.js';

export interface SharedArray {
  readonly name: string;
  readonly element: ArrayElement;
  readonly length: number;
}

/** The loop counts that one thread writes for the rest: one for each level of nesting. */
export const CONTROL: SharedArray = { name: 'control', element: 'i32', length: 4 };

const TRANSPOSED = '(localId.x * groupSize.y + localId.y) * groupSize.z + localId.z';

function sharedAccess({ random, style }: Scope, { name, element }: SharedArray, readChance: number): Access {
  if (random.chance(readChance)) return { name, element, use: 'read' };
  if ((element === 'i32' || element === 'u32') && random.chance(0.25)) {
    return { name, element, use: 'combine', operations: random.pick(COMMUTING) };
  }
  const { cell, fields } = ownedLayout(random, 'lid', String(groupThreads(style)), TRANSPOSED);
  return { name, element, use: 'owned', cell, fields, writable: true, atomics: true };
}

/** A buffer that a group uses as it would a shared array. Each phase gives a thread another cell. */
function exchangeAccess({ random, style }: Scope): Access {
  const size = groupThreads(style);
  const within = random.pick([
    'lid',
    `${size - 1} - lid`,
    `(lid + ${random.between(1, 9)}) % ${size}`,
    TRANSPOSED,
  ]);
  const cell = (): Code => code`gid * ${size} + (${within})`;
  return { name: 'exchange', element: 'i32', use: 'owned', cell, writable: true, atomics: true };
}

/** The statements between two barriers. Their variables live on after it. */
export function stretch(scope: Scope, shared: readonly SharedArray[], readChance: number): Code[] {
  const { random } = scope;
  const accesses = shared.map((array) => sharedAccess(scope, array, readChance));
  if (random.chance(0.3)) accesses.push(exchangeAccess(scope));
  const inner: Scope = { ...scope, depth: Math.min(scope.depth, 1), arrays: [...scope.arrays, ...accesses] };
  const reads = accesses
    .filter(({ use }) => use === 'read')
    .map(({ element }) => line(declaration(inner, kindOf(element))));
  const body = statements(inner, 0, scope.style.tame ? 1 : 2);
  const writes = accesses.filter(({ use }) => use !== 'read').map((array) => line(writeTo(inner, array)));
  return [...reads, ...body, ...writes];
}

/** Jumps that leave here must be uniform, so the statements of a phase have none. */
function ordinary(scope: Scope, shared: readonly SharedArray[]): Code {
  return code`${stretch({ ...scope, jumps: [] }, shared, 0.45)}barrier();`;
}

function oneThread(scope: Scope, shared: readonly SharedArray[]): Code {
  const inner = innerScope(scope, { jumps: [], depth: 1 });
  inner.arrays.push(
    ...shared.map(({ name, element }): Access => ({ name, element, use: 'private', atomics: true })),
  );
  const who = scope.random.pick(['0', '0', 'few', String(groupThreads(scope.style) - 1)]);
  return code`${line(sealed(code`if (lid === ${who}) ${block(inner, 0)}`))}barrier();`;
}

/** All the work between two barriers falls to the first few threads of each row. */
function firstThreads(scope: Scope, shared: readonly SharedArray[]): Code {
  const { random } = scope;
  const inner = innerScope(scope, { jumps: [] });
  const bound = random.chance(0.7) ? extent(scope) : expression(uniformly(scope), 'i32', 1);
  const test = random.pick([
    code`localId.x < ${bound}`,
    code`localId.x <= ${bound}`,
    code`localId.x === ${bound}`,
    code`${bound} === localId.x`,
  ]);
  return code`if (${test}) {\n${stretch(inner, shared, 0.4)}}\nbarrier();`;
}

/** Tree reductions and a scan, as programs write them. */
function collective(scope: Scope, shared: readonly SharedArray[]): Code {
  const { random, style } = scope;
  const { name, length } = random.pick(shared);
  const size = Math.min(groupThreads(style), length);
  const [s, v] = [scope.freshName('s'), scope.freshName('v')];
  const t = style.dimensions === 1 ? 'localId.x' : 'lid';
  const half = (2 ** Math.floor(Math.log2(size))) >> 1;
  const upwards = `for (let ${s} = 1; ${s} < ${size}; ${s} *= 2)`;
  const pair = `2 * ${s} * ${t}`;
  // A sum of two halves is rounded twice in a kernel, and once in JavaScript.
  const join = (at: string, other: string): string =>
    style.exact || random.chance(0.3)
      ? `${name}[${at}] = Math.max(${name}[${at}], ${other});`
      : `${name}[${at}] += ${other};`;
  return code`${random.pick([
    `for (let ${s} = ${half}; ${s} > 0; ${s} >>= 1) {\nif (${t} < ${s}) ${join(t, `${name}[${t} + ${s}]`)}\nbarrier();\n}`,
    `${upwards} {\nif (${t} % (2 * ${s}) === 0 && ${t} + ${s} < ${size}) ${join(t, `${name}[${t} + ${s}]`)}\nbarrier();\n}`,
    `${upwards} {\nif (${pair} + ${s} < ${size}) ${join(pair, `${name}[${pair} + ${s}]`)}\nbarrier();\n}`,
    `${upwards} {\nconst ${v} = ${t} >= ${s} && ${t} < ${size} ? ${name}[${t} - ${s}] : 0;\nbarrier();\nif (${t} < ${size}) ${join(t, v)}\nbarrier();\n}`,
  ])}`;
}

function nested(scope: Scope, shared: readonly SharedArray[]): Code {
  const known = scope.variables.length;
  const body = phases(scope, shared, 1, scope.style.brief ? 1 : 2);
  return code`{\n${body}${scope.variables.slice(known).map(observe)}}`;
}

function repeated(scope: Scope, shared: readonly SharedArray[]): Code {
  const { trips, variables, around } = loopShape(uniformly(scope));
  const jumps = [...scope.jumps, () => code`break;`, () => code`continue;`];
  const inner = innerScope(scope, { visits: scope.visits * trips, jumps });
  inner.variables.push(...variables);
  if (scope.random.chance(0.5)) return around('', nested(inner, shared));
  // An index that differs between threads, and moves with the loop.
  const moving = scope.freshName('k');
  inner.variables.push({ name: moving, kind: 'i32' });
  const step = code`${moving} ${scope.random.pick(['+=', '+=', '-='])} ${scope.random.pick(['1', '16', 'few', 'groupSize.x'])};`;
  const body = nested(inner, shared);
  const moved = scope.random.chance(0.5) ? code`{\n${step}\n${body}\n}` : code`{\n${body}\n${step}\n}`;
  return code`let ${moving} = ${scope.random.pick(['id', 'localId.x'])};\n${around('', moved)}`;
}

function countedByOneThread(scope: Scope, shared: readonly SharedArray[]): Code {
  const cell = `${CONTROL.name}[${scope.depth}]`;
  const k = scope.freshName('k');
  const count = code`if (lid === 0) ${cell} = ${anyValue(scope, 'i32')} & 3;\nbarrier();`;
  const inner = innerScope(scope, { visits: scope.visits * 3, jumps: [() => code`break;`] });
  inner.variables.push({ name: k, kind: 'i32', uniform: true });
  return code`${count}\nfor (let ${k} = 0; ${k} < ${cell}; ${k}++) ${nested(inner, shared)}\nbarrier();`;
}

function conditional(scope: Scope, shared: readonly SharedArray[]): Code {
  const first = code`if (${anyValue(uniformly(scope), 'bool')}) ${nested(innerScope(scope), shared)}`;
  return scope.random.chance(0.4) ? code`${first} else ${nested(innerScope(scope), shared)}` : first;
}

/** Barriers inside a function, which plain JavaScript cannot wait at. */
function called(scope: Scope, shared: readonly SharedArray[]): Code {
  const name = scope.freshName('stage');
  const body = nested(innerScope(scope, { visits: scope.visits * 2, jumps: [() => code`return;`] }), shared);
  return code`const ${name} = () => ${body};\n${scope.random.several(1, 2, () => line(code`${name}();`, 'phase'))}`;
}

/** In a loop, each pass gets the array as zeros. */
function withOwnArray(scope: Scope, shared: readonly SharedArray[]): Code {
  const array = { ...scope.random.pick(shared), name: scope.freshName('fresh') };
  const body = nested(innerScope(scope), [array]);
  return code`const ${array.name} = shared(${array.element}, ${array.length});\n${body}`;
}

function uniformUpdate(scope: Scope): Code {
  const { name } = pickVariable(scope, ({ mutable, uniform }) => mutable === true && uniform === true)!;
  return code`${name} = (${name} + ${expression(uniformly(scope), 'i32', 1)}) & 63;`;
}

export function phases(scope: Scope, shared: readonly SharedArray[], low: number, high: number): Code[] {
  const { random, depth, jumps } = scope;
  const nests = depth > 1 && scope.visits < 10;
  const one = (): Code =>
    random.choose(
      [8, () => ordinary(scope, shared)],
      [1, () => oneThread(scope, shared)],
      [2, () => firstThreads(scope, shared)],
      [scope.visits < 10 && 2, () => collective(scope, shared)],
      [nests && 4, () => repeated(scope, shared)],
      [nests && 1, () => countedByOneThread(scope, shared)],
      [nests && 2, () => conditional(scope, shared)],
      [nests && !scope.style.exact && 1, () => called(scope, shared)],
      [scope.visits > 1 && depth > 0 && 1.5, () => withOwnArray(scope, shared)],
    );
  const between = (): Code =>
    random.choose(
      [2, () => code`${statements({ ...scope, jumps: [], depth: 1 }, 1, 1)}`],
      [1, () => line(uniformUpdate(scope), 'phase')],
      [scope.style.subgroups && 6, () => line(subgroupDeclaration(scope), 'phase')],
      [1, () => line(code`if (${anyValue(uniformly(scope), 'bool')}) ${random.pick(jumps)(scope)}`, 'phase')],
    );
  return random.several(low, high, () => code`${line(one(), 'phase')}${random.several(0, 1, between)}`);
}
