/** Objects, lists, strings and absent values, and things that are chosen at run time. */
import { code, line, type Code } from '../code.js';
import { anyValue, expression } from './expressions.js';
import { loopShape } from './loops.js';
import { writeTo } from './memory.js';
import { anyKind, innerScope, kindOf, type Access, type Kind, type Scope } from './scope.js';

type BlockMaker = (scope: Scope, chanceOfJump: number) => Code;

/** What the makers below share. All of one statement's values have one kind. */
interface Parts {
  readonly scope: Scope;
  readonly block: BlockMaker;
  readonly kind: Kind;
  /** Three fresh names. */
  readonly names: readonly [string, string, string];
  readonly value: () => Code;
  readonly test: () => Code;
  /** Makes places that later code may read and assign. Call it once the values before them are made. */
  readonly offer: (...places: string[]) => void;
}

function aliased({ names: [a, b, c], value, offer }: Parts): Code {
  const text = code`const ${a} = { p: ${value()} }, ${b} = { inner: ${a}, q: [${value()}] }, ${c} = ${b}.q;`;
  offer(`${a}.p`, `${b}.q[0]`, `${b}.inner.p`, `${c}[0]`);
  return text;
}

function chosenObject({ names: [a, b, c], value, test, offer }: Parts): Code {
  const text = code`const ${a} = { p: ${value()} }, ${b} = { p: ${value()} }, ${c} = ${test()} ? ${a} : ${b};`;
  offer(`${a}.p`, `${b}.p`, `${c}.p`);
  return code`${text}\n${line(code`${c}.p = ${value()};`)}`;
}

function copied({ scope, names: [a, b, c], value, offer }: Parts): Code {
  const [text, ...places] = scope.random.choose<[Code, ...string[]]>(
    [
      1,
      () => [
        code`const ${a} = { p: ${value()}, q: ${value()} }, ${b} = { ...${a}, q: ${value()} };`,
        `${a}.p`,
        `${a}.q`,
        `${b}.p`,
        `${b}.q`,
      ],
    ],
    [
      1,
      () => [
        code`let [${a}, ...${b}] = [${value()}, ...swapped(${value()}, ${value()})];`,
        a,
        `${b}[0]`,
        `${b}[1]`,
      ],
    ],
    [
      1,
      () => [
        code`let { p: ${a} = ${value()}, r: ${b} = ${value()}, ...${c} } = { p: ${value()}, q: ${value()}, r: undefined };`,
        a,
        b,
        `${c}.q`,
      ],
    ],
  );
  offer(...places);
  return text;
}

function indexedList({ scope, names: [list, at], value, offer }: Parts): Code {
  const text = code`const ${list} = [${value()}, ${value()}, ${value()}], ${at} = (${anyValue(scope, 'i32')} & 7) % 3;`;
  offer(`${list}[0]`, `${list}[2]`, `${list}[${at}]`, `${list}[2 - ${at}]`);
  return code`${text}\n${line(code`${list}[${at}] = ${value()};`)}`;
}

function namedField({ scope, names: [a, key], value, test, offer }: Parts): Code {
  const text = code`const ${a} = { p: ${value()}, q: ${value()} }, ${key} = ${test()} ? 'p' : 'q';`;
  scope.variables.push({ name: `(${key} === 'p')`, kind: 'bool' });
  offer(`${a}.p`, `${a}.q`, `${a}[${key}]`);
  return text;
}

function absent({ scope, names: [a, b], value, test, offer }: Parts): Code {
  const nothing = scope.random.pick(['null', 'undefined']);
  const text = scope.random.choose(
    [
      1,
      () => code`const ${a} = ${test()} ? { p: ${value()} } : ${nothing};\nlet ${b} = ${a}?.p ?? ${value()};`,
    ],
    [1, () => code`let ${b} = ${nothing};\nif (${test()}) ${b} = ${value()};\n${b} ??= ${value()};`],
    [
      1,
      () =>
        code`const ${a} = ${test()} ? ${nothing} : ${value()};\nlet ${b} = ${a} === ${nothing} ? ${value()} : ${a};`,
    ],
    [1, () => code`if (${test()}) {\nvar ${a} = ${value()};\n} else ${a} = ${value()};\nlet ${b} = ${a};`],
  );
  offer(b);
  return text;
}

/** A method and a closure, each with state of its own. */
function stateful({ scope, kind, names: [a, b, c], value }: Parts): Code {
  const first = value();
  const text = scope.random.pick([
    code`const ${a} = { p: ${first}, trade(${b}) { const ${c} = this.p; this.p = ${b}; return ${c}; } };`,
    code`const ${a} = ((${c}) => ({ trade: (${b}) => (([${c}, ${b}] = [${b}, ${c}]), ${b}) }))(${first});`,
  ]);
  scope.functions.push({ name: `${a}.trade`, params: [kind], result: kind });
  const made = scope.freshName('v');
  const use = code`const ${made} = ${a}.trade(${value()});`;
  scope.variables.push({ name: made, kind });
  return code`${text}\n${use}`;
}

function chosenFunction({ scope, kind, names: [a, b, c], value, test, offer }: Parts): Code {
  const one = (): Code => {
    const inner = innerScope(scope, { functions: [] });
    inner.variables.push({ name: b, kind });
    return code`(${b}) => ${expression(inner, kind, 1)}`;
  };
  const text = code`const ${a} = ${test()} ? ${one()} : ${one()};\nlet ${c} = twice(${a}, ${value()});`;
  scope.functions.push({ name: a, params: [kind], result: kind });
  offer(c);
  return text;
}

function isInput({ use, name }: Access): boolean {
  return use === 'read' && !/^[A-Z]/.test(name);
}

function chosenInput({ scope, names: [a], test }: Parts): Code {
  const inputs = scope.arrays.filter(isInput);
  const first = scope.random.pick(inputs);
  const second = scope.random.pick(inputs.filter(({ element }) => kindOf(element) === kindOf(first.element)));
  const text = code`const ${a} = ${test()} ? ${first.name} : ${second.name};`;
  // Unlike an input, it is no source of uniform values.
  scope.arrays.push({ name: a, element: first.element, use: 'read', varies: true });
  return text;
}

/** A loop whose passes each end with `last`, unless they jump. */
function loopEndingIn(scope: Scope, block: BlockMaker, last: (inner: Scope) => Code): Code {
  const { trips, variables, around } = loopShape(scope);
  const jumps = [...scope.jumps, () => code`break;`, () => code`continue;`];
  const inner = innerScope(scope, { visits: scope.visits * trips, jumps });
  inner.variables.push(...variables);
  return around(
    '',
    code`{\n${line(block(innerScope(inner, { depth: inner.depth }), 0))}${line(last(inner))}}`,
  );
}

function handedOn({ scope, block, kind, names: [a], value, offer }: Parts): Code {
  const text = code`let ${a} = { p: ${value()}, q: [${value()}] };`;
  offer(`${a}.p`, `${a}.q[0]`);
  const next = (inner: Scope): Code => code`${a} = { p: ${a}.q[0], q: [${anyValue(inner, kind)}] };`;
  return code`${text}\n${line(loopEndingIn(scope, block, next))}`;
}

function swappedArrays({ scope, block, names: [a, b] }: Parts): Code {
  const element = scope.random.pick(['i32', 'i8', 'f32']);
  const arrays = [a, b].map((name): Access => ({ name, element, use: 'private', atomics: false }));
  scope.arrays.push(...arrays);
  const swap = (inner: Scope): Code => code`${writeTo(inner, arrays[0]!)}\n[${a}, ${b}] = [${b}, ${a}];`;
  return code`let ${a} = local(${element}, 4), ${b} = local(${element}, 5);\n${line(loopEndingIn(scope, block, swap))}`;
}

function overObjects({ scope, block, kind, names: [a, b, item], value, offer }: Parts): Code {
  const text = code`const ${a} = { p: ${value()} }, ${b} = { p: ${value()} };`;
  offer(`${a}.p`, `${b}.p`);
  const jumps = [...scope.jumps, () => code`break;`, () => code`continue;`];
  const inner = innerScope(scope, { depth: 0, visits: scope.visits * 3, jumps });
  inner.variables.push({ name: `${item}.p`, kind, mutable: true });
  return code`${text}\n${line(code`for (const ${item} of [${a}, ${b}, ${a}]) ${block(inner, 0.05)}`)}`;
}

export function objectStatement(scope: Scope, block: BlockMaker): Code {
  const { random } = scope;
  const kind = anyKind(scope);
  const parts: Parts = {
    scope,
    block,
    kind,
    names: [scope.freshName('o'), scope.freshName('o'), scope.freshName('o')],
    value: () => expression(scope, kind, random.between(0, 1)),
    test: () => expression(scope, 'bool', 0),
    offer: (...places) => scope.variables.push(...places.map((name) => ({ name, kind, mutable: true }))),
  };
  const flat = [
    aliased,
    chosenObject,
    copied,
    indexedList,
    namedField,
    absent,
    stateful,
    chosenFunction,
    ...(scope.arrays.some(isInput) ? [chosenInput] : []),
  ];
  const looping = scope.depth > 0 && scope.visits < 60 ? [handedOn, swappedArrays, overObjects] : [];
  return random.pick([...flat, ...looping])(parts);
}
