/** Bodies that keep more values alive than a processor has registers, across loops, branches and jumps. */
import type { ArrayElement } from '@lanewise/core/compiler';
import { code, line, type Code } from '../code.js';
import { expression } from './expressions.js';
import { write } from './memory.js';
import {
  AMPLE_MARGIN,
  innerScope,
  kindOf,
  uniformly,
  type Kind,
  type Scope,
  type Variable,
} from './scope.js';

interface AmpleInput {
  readonly name: string;
  readonly element: ArrayElement;
}

interface Crowd {
  readonly scope: Scope;
  readonly inputs: readonly AmpleInput[];
  readonly values: readonly Variable[];
  /** Whether all threads are here together. Elsewhere a uniform value is left alone, so that it stays a scalar. */
  readonly isTogether: boolean;
  readonly isInLoop: boolean;
}

/** The kinds of a crowd, of which `f64` stands for the widest float that the kernel has. */
const MIXES: readonly (readonly Kind[])[] = [
  ['i32'],
  ['f32'],
  ['f64'],
  ['i32', 'f32'],
  ['bool', 'bool', 'i32', 'f32'],
  ['i32', 'u32', 'f32', 'f64', 'bool'],
];

function loaded({ scope: { random }, inputs }: Omit<Crowd, 'values'>, kind: Kind, uniform: boolean): Code {
  const fitting = inputs.filter(({ element }) => kindOf(element) === kind);
  const { name } = random.pick(fitting.length > 0 ? fitting : inputs);
  const element = code`${name}[${uniform ? '' : 'id + '}${random.between(0, AMPLE_MARGIN - 1)}]`;
  if (kind === 'bool') return code`(${element} > ${random.between(0, 3)})`;
  return fitting.length > 0 ? element : code`${kind}(${element})`;
}

/** The value is spelt with as few operations as can be, since a crowd has so many. */
function update(crowd: Crowd, { name, kind, uniform = false }: Variable): Code {
  const { scope, values } = crowd;
  const { random } = scope;
  const other = (wanted = kind): Code => {
    const fitting = values.filter((one) => one.kind === wanted && (one.uniform || !uniform));
    const isLoaded = fitting.length === 0 || random.chance(0.1);
    return isLoaded ? loaded(crowd, wanted, uniform) : code`${random.pick(fitting).name}`;
  };
  const integer = (): Code => {
    const sum = code`(${name} ${random.pick(['+', '-', '^'])} ${other()})`;
    const result = random.chance(0.2) ? code`Math.imul(${name} | 1, ${other()})` : sum;
    return code`${result} ${kind === 'u32' ? '>>>' : '|'} 0`;
  };
  const float = (): Code =>
    random.choose(
      [2, () => code`${name} ${random.pick(['+', '-'])} ${other()}`],
      [1, () => code`${other()} * 0.25 + ${name}`],
      [1, () => code`${name} * 0.5 - ${other()}`],
    );
  const logical = (): Code => {
    const compared = random.pick(values).kind;
    return compared === 'bool' || random.chance(0.4)
      ? code`${name} !== ${other()}`
      : code`${name} !== ${other(compared)} < ${other(compared)}`;
  };
  const value = random.choose(
    [12, kind === 'bool' ? logical : kind === 'f32' || kind === 'f64' ? float : integer],
    [1.5, () => code`${other('bool')} ? ${other()} : ${name}`],
    [0.7, () => expression(uniform ? uniformly(scope) : scope, kind, 1)],
  );
  return code`${name} = ${value};`;
}

/** Values of one kind change places, so that the moves between blocks have cycles. */
function rotation({ scope: { random }, values }: Crowd, like: Variable): Code {
  const alike = values.filter(({ kind, uniform }) => kind === like.kind && uniform === like.uniform);
  const names = random
    .shuffled(alike)
    .slice(0, random.between(2, 12))
    .map(({ name }) => name);
  const sources = random.chance(0.5) ? [...names.slice(1), names[0]] : random.shuffled(names);
  return code`[${names.join(', ')}] = [${sources.join(', ')}];`;
}

function condition(crowd: Crowd, uniform: boolean): Code {
  const { random } = crowd.scope;
  const fitting = crowd.values.filter((one) => one.uniform === uniform);
  if (fitting.length === 0) return loaded(crowd, 'bool', uniform);
  const { name, kind } = random.pick(fitting);
  if (kind === 'bool') return code`${name}`;
  return kind === 'f32' || kind === 'f64' ? code`${name} > 1` : code`(${name} & 3) === 1`;
}

function nested(crowd: Crowd, count: number, isLoop: boolean): Code {
  const { random } = crowd.scope;
  const uniform = random.chance(0.6) || crowd.values.every((one) => one.uniform);
  const inner = {
    ...crowd,
    scope: innerScope(crowd.scope),
    isTogether: crowd.isTogether && uniform,
    isInLoop: crowd.isInLoop || isLoop,
  };
  if (isLoop) {
    const k = crowd.scope.freshName('k');
    const limit = random.pick(uniform ? ['few', '(m & 3) + 1'] : ['(id & 3) + 1', '(id + few) % 5']);
    return code`for (let ${k} = 0; ${k} < ${limit}; ${k}++) {\n${steps(inner, count)}}`;
  }
  const taken = random.between(1, count);
  const first = code`if (${condition(crowd, uniform)}) {\n${steps(inner, taken)}}`;
  return taken === count ? first : code`${first} else {\n${steps(inner, count - taken)}}`;
}

/** About `count` statements. */
function steps(crowd: Crowd, count: number): Code[] {
  const { scope, isTogether, isInLoop } = crowd;
  const { random } = scope;
  const changing = crowd.values.filter(({ uniform }) => isTogether || !uniform);
  const made: Code[] = [];
  for (let left = count; left > 0; left--) {
    const inside = (isLoop: boolean): Code => {
      const share = random.between(1, left);
      left -= share - 1;
      return nested(crowd, share, isLoop);
    };
    const jump = (): Code =>
      code`if (${condition(crowd, random.chance(0.7))}) ${random.pick(['break', 'break', 'continue'])};`;
    const step = random.choose(
      [20, () => update(crowd, random.pick(changing))],
      [3, () => rotation(crowd, random.pick(changing))],
      [isInLoop && 1, jump],
      [scope.depth > 0 && 1.5, () => inside(false)],
      [scope.depth > 0 && 0.5, () => inside(true)],
      [0.15, () => write(scope)],
    );
    made.push(line(step));
  }
  return made;
}

/** Adds its values to the scope. Each is alive from its start to the end of the kernel. */
export function crowdedWork(scope: Scope, inputs: readonly AmpleInput[]): Code[] {
  const { random, style } = scope;
  const kinds = random.pick(MIXES).map((kind) => (kind === 'f64' ? style.floats.at(-1)! : kind));
  const scalars = random.pick([0, 0.3, 0.5, 0.9]);
  const values = random.several(14, random.pick([24, 44, 70]), (): Variable => ({
    name: scope.freshName('v'),
    kind: random.pick(kinds),
    mutable: true,
    uniform: random.chance(scalars),
  }));
  const crowd = { scope, inputs, values, isTogether: true, isInLoop: false };
  const declarations = values.map(({ name, kind, uniform }) =>
    line(code`let ${name} = ${loaded(crowd, kind, uniform!)};`),
  );
  scope.variables.push(...values);
  const work = random.several(1, 2, () => line(nested(crowd, random.between(6, values.length), true)));
  return [...declarations, ...work];
}
