import { code, line, sealed, type Code } from '../code.js';
import { anyValue, expression, isFree, literal } from './expressions.js';
import { index } from './indices.js';
import { loopShape } from './loops.js';
import { write, writeTo } from './memory.js';
import { objectStatement } from './objects.js';
import {
  anyKind,
  anyNarrow,
  innerScope,
  pickVariable,
  uniformly,
  type Kind,
  type Scope,
  type Variable,
} from './scope.js';

/** Folds a variable into `hash`, which is stored at the end, so that a wrong value shows. */
export function observe({ name, kind }: Variable): Code {
  const bits: Record<Kind, string> = {
    i32: name,
    u32: name,
    bool: `(${name} ? 1 : 2)`,
    f32: `(${name} === ${name} ? bitcast(i32, f32(${name})) : 7)`,
    f64: `(${name} === ${name} ? bitcast(i32, f32(${name})) ^ (${name} * 8589934592) : 7)`,
  };
  return line(code`hash = Math.imul(hash, 31) ^ ${bits[kind]};`);
}

export const RECORD = 'if (id < trace.length) trace[id] = hash;';

/** The end of a kernel. */
export function observations(variables: readonly Variable[]): Code[] {
  return [...variables.map(observe), line(code`${RECORD}`)];
}

export function declaration(scope: Scope, kind = anyKind(scope)): Code {
  const { random, variables } = scope;
  const name = scope.freshName('v');
  const declare = (keyword: string, value: Code, traits: Partial<Variable>): Code => {
    variables.push({ name, kind, ...traits });
    return code`${keyword} ${name} = ${value};`;
  };
  const aggregate = (): Code => {
    const other = anyKind(scope);
    const [first, second] = [anyValue(scope, kind), anyValue(scope, other)];
    const [text, a, b] = random.pick([
      [code`const ${name} = { p: ${first}, q: ${second} };`, `${name}.p`, `${name}.q`],
      [code`const ${name} = [${first}, ${second}];`, `${name}[0]`, `${name}[1]`],
      [code`let [${name}b, ${name}a] = swapped(${first}, ${second});`, `${name}a`, `${name}b`],
    ]);
    variables.push({ name: a, kind, mutable: true }, { name: b, kind: other, mutable: true });
    return text;
  };
  const start = kind === 'bool' ? literal(scope, kind) : code`${kind}(${random.between(0, 3)})`;
  return random.choose(
    [3, () => declare('const', anyValue(scope, kind), {})],
    [4, () => declare('let', anyValue(scope, kind), { mutable: true })],
    [1.5, () => declare('let', start, { mutable: true })],
    [kind === 'i32' && 4, () => declare('const', index(scope), {})],
    [1.5, () => declare('const', expression(uniformly(scope), kind), { uniform: true })],
    [1, aggregate],
  );
}

function localArray(scope: Scope): Code {
  const name = scope.freshName('own');
  const element = scope.random.pick([
    'i32',
    'i32',
    'u32',
    anyNarrow(scope.random),
    anyNarrow(scope.random),
    anyNarrow(scope.random),
    ...scope.style.floats,
  ]);
  scope.arrays.push({ name, element, use: 'private', atomics: false, fixed: scope.random.chance(0.3) });
  const length = scope.random.pick([1, 2, 4, 5, 8, 33]);
  return code`const ${name} = local(${element}, ${length});\n${line(writeTo(scope, scope.arrays.at(-1)!))}`;
}

function assignment(scope: Scope): Code {
  const { random, style } = scope;
  const { name, kind } = pickVariable(scope, isFree)!;
  const other = pickVariable(scope, (variable) => variable.kind === kind && isFree(variable))!;
  const isFloat = kind === 'f32' || kind === 'f64';
  const accumulate = (step: Code): Code => {
    if (!style.exact) return code`${name} ${random.pick(['+=', '+=', '-='])} ${step};`;
    return isFloat ? code`${name} = ${kind}(${name} + ${step});` : code`${name} = (${name} + ${step}) | 0;`;
  };
  return random.choose(
    [4, () => code`${name} = ${anyValue(scope, kind)};`],
    [(isFloat || kind === 'i32') && 4, () => accumulate(anyValue(scope, kind))],
    [kind === 'i32' && 2, () => accumulate(code`${random.pick(['1', '1', '2', 'w', 'n'])}`)],
    [
      kind === 'i32' && 1,
      () => code`${name} ${random.pick(['^=', '|=', '&=', '>>=', '<<='])} ${anyValue(scope, kind)};`,
    ],
    [kind === 'u32' && 1, () => code`${name} >>>= ${anyValue(scope, 'i32')};`],
    [
      isFloat && !style.exact && 1,
      () => code`${name} ${random.pick(['*=', '/='])} ${anyValue(scope, kind)};`,
    ],
    [kind === 'bool' ? 2 : 0.3, () => code`${name} ${random.pick(['&&=', '||='])} ${anyValue(scope, kind)};`],
    [0.7, () => code`[${name}, ${other.name}] = [${other.name}, ${name}];`],
  );
}

function jump(scope: Scope): Code {
  return scope.random.pick(scope.jumps)(scope);
}

function branch(scope: Scope): Code {
  const arm = (): Code => block(innerScope(scope), 0.12);
  const first = code`if (${anyValue(scope, 'bool')}) ${arm()}`;
  return scope.random.choose(
    [5, () => first],
    [3, () => code`${first} else ${arm()}`],
    [1, () => code`${first} else if (${anyValue(scope, 'bool')}) ${arm()} else ${arm()}`],
  );
}

function loop(scope: Scope): Code {
  const { random } = scope;
  const { trips, variables, arrays, around } = loopShape(scope);
  const label = random.chance(0.3) ? scope.freshName('loop') : '';
  const jumps = ['break;', 'continue;', ...(label ? [`break ${label};`, `continue ${label};`] : [])];
  const inner = innerScope(scope, {
    visits: scope.visits * trips,
    jumps: [...scope.jumps, ...jumps.map((text) => () => code`${text}`)],
  });
  inner.variables.push(...variables);
  inner.arrays.push(...arrays);
  return around(label && `${label}: `, block(inner, 0.02));
}

function switchOver(scope: Scope): Code {
  const { random } = scope;
  const labels = random
    .shuffled(['case 0', 'case 1', 'case 2', 'case 3', 'default'])
    .filter(() => random.chance(0.6));
  const cases = labels.map((label) => {
    const inner = innerScope(scope, { depth: scope.depth - 2, jumps: [...scope.jumps, () => code`break;`] });
    return line(code`${label}: ${block(inner, 0.1)}${random.chance(0.7) ? ' break;' : ''}`, 'case');
  });
  return code`switch (${anyValue(scope, 'i32')} & 3) {\n${cases}}`;
}

function labelledBlock(scope: Scope): Code {
  const label = scope.freshName('part');
  return code`${label}: ${block(innerScope(scope, { jumps: [...scope.jumps, () => code`break ${label};`] }), 0)}`;
}

/** One thread of the group does something, and may write the group's own cell. */
function leaderOnly(scope: Scope): Code {
  const inner = innerScope(scope);
  inner.arrays.push({
    name: 'perGroup',
    element: 'i32',
    use: 'owned',
    cell: () => code`gid`,
    writable: true,
    atomics: true,
  });
  const axes = ['x', 'y', 'z'].slice(0, scope.style.dimensions).map((axis) => `localId.${axis} === 0`);
  return sealed(
    code`if (${scope.random.pick(['lid === 0', axes.join(' && '), 'lid < 1'])}) ${block(inner, 0)}`,
  );
}

function statement(scope: Scope): Code {
  const nests = scope.depth > 0;
  return line(
    scope.random.choose(
      [4, () => declaration(scope)],
      [5, () => assignment(scope)],
      [5, () => write(scope)],
      [0.8, () => localArray(scope)],
      [2.5, () => objectStatement(scope, block)],
      [scope.jumps.length > 0 && 1.5, () => code`if (${anyValue(scope, 'bool')}) ${jump(scope)}`],
      [nests && 4, () => branch(scope)],
      [nests && scope.visits < 60 && 4, () => loop(scope)],
      [nests && 0.6, () => switchOver(scope)],
      [nests && 0.3, () => labelledBlock(scope)],
      [nests && 0.5, () => leaderOnly(scope)],
    ),
  );
}

export function statements(scope: Scope, low: number, high: number): Code[] {
  return scope.random.several(low, high, () => statement(scope));
}

export function block(scope: Scope, chanceOfJump: number): Code {
  const { random } = scope;
  const known = scope.variables.length;
  const body = statements(scope, 1, scope.style.tame ? 2 : 3);
  const observed = scope.variables.slice(known).filter(() => random.chance(0.7));
  const last = scope.jumps.length > 0 && random.chance(chanceOfJump) ? [line(jump(scope))] : [];
  return code`{\n${body}${observed.map(observe)}${last}}`;
}
