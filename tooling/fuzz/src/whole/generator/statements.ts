/** Control flow and functions. Every loop ends within a known number of passes. */
import { code, line, sealed, type Code } from '../../code.js';
import { anyIndex, anyNumber, condition, whole, widest } from './expressions.js';
import { asWhole } from './leaves.js';
import { inner, MAX_LIST, type Scope, type Variable } from './scope.js';
import { store } from './stores.js';
import { either, term, upTo } from './terms.js';
import { assignment, canAssign, declaration, mutable, someRange } from './variables.js';

const CASES = [0, 1, 2, -1, -2, 3, 255, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32];

function block(scope: Scope): Code {
  return code`{\n${statements(inner(scope), 1, 2)}}`;
}

function branch(scope: Scope): Code {
  const start = code`if (${condition(scope, 1)}) ${block(scope)}`;
  return scope.random.chance(0.4) ? code`${start} else ${block(scope)}` : start;
}

function cases(scope: Scope): Code {
  const { random } = scope;
  const subject = anyNumber(scope, 1).code;
  const labels = random
    .shuffled(CASES.slice(0, random.pick([5, CASES.length])))
    .slice(0, random.between(1, 3));
  const arms = [...labels.map((label) => `case ${label}`), 'default'].map(
    (label) => code`${label}: ${block(scope)}\n${random.chance(0.8) ? 'break;\n' : ''}`,
  );
  return code`switch (${subject}${random.chance(0.6) ? ' % 3' : ''}) {\n${arms}}`;
}

/** A load that is tested once, and then used as a number. */
function present(scope: Scope): Code {
  const array = scope.random.pick(scope.arrays.filter(({ floats }) => !floats));
  const name = scope.freshName('v');
  const body = block({ ...scope, variables: [...scope.variables, { ...array, name }] });
  return code`const ${name} = ${array.name}[${anyIndex(scope, 1)}];\nif (${name} !== undefined) ${sealed(body)}`;
}

/** `given` are names that the body may read and not change. */
function loopBody(scope: Scope, passes: number, ...given: Variable[]): Code[] {
  const body = inner(scope, {
    variables: [...scope.variables, ...given],
    visits: scope.visits * passes,
    jumps: [...new Set([...scope.jumps, 'break', 'continue'])],
  });
  const first = scope.random.chance(0.3) ? statements(body, 1, 1) : [];
  return [...first, line(assignment(body)), ...statements(body, 0, 1)];
}

function countedLoop(scope: Scope): Code {
  const { random } = scope;
  const name = scope.freshName('k');
  const passes = random.between(2, 5);
  if (random.chance(0.6)) {
    const count = whole(scope, widest(scope), 1).code;
    const end = random.pick([
      code`${passes}`,
      code`Math.min(${count}, ${passes})`,
      code`${count} % ${passes + 1}`,
    ]);
    const body = loopBody(scope, passes, { name, ...upTo(passes) });
    return code`for (let ${name} = 0; ${name} < ${end}; ${name}++) {\n${body}}`;
  }
  const from = scope.freshName('v');
  const start = whole(scope, upTo(2 ** 33), 1);
  const step = random.pick([1, 1, 3, 1000, 2 ** 30]);
  const [sign, before] = random.pick([
    ['+', '<'],
    ['-', '>'],
  ]);
  const body = loopBody(scope, passes, { name, ...upTo(start.bound + passes * step) });
  const head = `let ${name} = ${from}; ${name} ${before} ${from} ${sign} ${passes * step}; ${name} ${sign}= ${step}`;
  return code`const ${from} = ${start.code};\nfor (${head}) {\n${body}}`;
}

function listLoop(scope: Scope): Code {
  const list = scope.arrays.find(({ kind }) => kind === 'list')!;
  const [counter, name] = [scope.freshName('k'), scope.freshName('v')];
  const item = { name, bound: list.bound, finite: list.finite };
  const valueOf = (text: string): Code => sealed(asWhole(scope, list, term(list)`${text}`).code);
  if (scope.random.chance(0.5)) {
    const body = loopBody(scope, MAX_LIST, item);
    return code`for (const ${counter} of ${list.name}) {\nconst ${name} = ${valueOf(counter)};\n${body}}`;
  }
  const body = loopBody(scope, MAX_LIST, { name: counter, ...upTo(MAX_LIST) }, item);
  const head = `let ${counter} = 0; ${counter} < ${list.name}.length; ${counter}++`;
  return code`for (${head}) {\nconst ${name} = ${valueOf(`${list.name}[${counter}]`)};\n${body}}`;
}

/** Its own value ends it, by growing or by shrinking. The step comes first, so `continue` cannot skip it. */
function valueLoop(scope: Scope): Code {
  const { random, style } = scope;
  const name = scope.freshName('w');
  const factor = random.pick([1001, 4097, 65537]);
  const end = random.pick([2 ** 24, 2 ** 31 - 1, 2 ** 32, 1e11]);
  const start = whole(scope, upTo(end), 1).code;
  const [first, test, step] =
    style.quotients && random.chance(0.5)
      ? [start, `${name} !== 0`, `${name} = Math.trunc(${name} / ${factor});`]
      : [code`Math.abs(${start}) + 1`, `${name} < ${end}`, `${name} *= ${factor};`];
  const passes = Math.ceil(Math.log(end) / Math.log(factor)) + 1;
  const body = loopBody(scope, passes, { name, ...upTo(end * factor) });
  return code`let ${name} = ${first};\nwhile (${test}) {\n${step}\n${body}}`;
}

function fuelledLoop(scope: Scope): Code {
  const name = scope.freshName('k');
  const passes = scope.random.between(2, 4);
  const test = code`${name}++ < ${passes} && ${condition(scope, 1)}`;
  const body = loopBody(scope, passes + 1, { name, ...upTo(passes + 1) });
  return scope.random.chance(0.7)
    ? code`let ${name} = 0;\nwhile (${test}) {\n${body}}`
    : code`let ${name} = 0;\ndo {\n${body}} while (${test});`;
}

function loop(scope: Scope): Code {
  const make = scope.random.choose(
    [4, () => countedLoop],
    [scope.arrays.some(({ kind }) => kind === 'list') && 3, () => listLoop],
    [1.5, () => valueLoop],
    [1.5, () => fuelledLoop],
  );
  return make(scope);
}

/** A function that reads what `scope` has, and changes none of it. */
export function functionDeclaration(scope: Scope, prefix: string): Code {
  const { random } = scope;
  const name = scope.freshName(prefix);
  const params = random.several(1, 2, () => ({ name: scope.freshName('p'), ...someRange(scope) }));
  const body = inner(scope, {
    variables: [...scope.variables.map((variable) => ({ ...variable, changes: undefined })), ...params],
    arrays: scope.arrays.map((array) => (array.kind === 'local' ? { ...array, kind: 'literal' } : array)),
    outputs: [],
    jumps: [],
    depth: 1,
  });
  const range = someRange(scope);
  const early = random.several(0, 1, () => ({ test: condition(body, 1), value: whole(body, range, 1) }));
  const exits = early.map(({ test, value }) => line(code`if (${test}) return ${value.code};`));
  const work = statements(body, -1, 1);
  const result = whole(body, range, 2);
  scope.callees.push({ name, params, result: either(result, ...early.map(({ value }) => value)) });
  const head = `const ${name} = (${params.map((param) => param.name).join(', ')}) =>`;
  return sealed(code`${head} {\n${exits}${work}return ${result.code};\n};`);
}

function statement(scope: Scope): Code[] {
  const { random, style, depth, jumps, outputs, arrays } = scope;
  const assigns = canAssign(scope);
  const acts = depth > 0 && (assigns || outputs.length > 0);
  const make = random.choose<(scope: Scope) => Code>(
    [depth > 0 ? 3 : 0.5, () => declaration],
    [assigns && 4, () => assignment],
    [outputs.length > 0 && 2, () => store],
    [acts && 2, () => branch],
    [acts && 0.5, () => cases],
    [acts && style.strayLoads && arrays.some(({ floats }) => !floats) && 0.7, () => present],
    [depth > 0 && (scope.visits > 1 ? 1 : 3), () => loop],
    [jumps.length > 0 && 2, () => () => code`if (${condition(scope, 1)}) ${random.pick(jumps)};`],
  );
  const accumulator = make === loop && (!assigns || random.chance(0.5)) ? [line(mutable(scope))] : [];
  return [...accumulator, line(make(scope))];
}

export function statements(scope: Scope, least: number, most: number): Code[] {
  return scope.random.several(least, most, () => statement(scope)).flat();
}
