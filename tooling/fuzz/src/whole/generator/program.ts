/** Makes kernels of whole numbers that are right as JavaScript by construction. */
import { code, line, textOf, wordsOf, type Code } from '../../code.js';
import { indent } from '../../generator/program.js';
import { Random } from '../../random.js';
import { ELEMENT_BOUNDS, MAX_THREADS, type Element, type Output, type Scope, type Style } from './scope.js';
import { functionDeclaration, statements } from './statements.js';
import { store } from './stores.js';
import { term, upTo, type Range } from './terms.js';

/** Every launch keeps its values within the range. The compiler sees only the type. */
export interface Parameter extends Range {
  readonly name: string;
  readonly element: Exclude<Element, 'f64'>;
  readonly kind: 'scalar' | 'column' | 'list';
}

export interface WholeProgram {
  readonly seed: number;
  readonly workgroup: number;
  readonly parameters: readonly Parameter[];
  readonly outputs: readonly Readonly<Output>[];
  /** Functions that stand before the kernel. */
  readonly helpers: Code;
  readonly body: Code;
}

const BUILTINS = [
  'globalId',
  'localId',
  'groupId',
  'groupCount',
  'groupSize',
  'local',
  'i32',
  'u32',
  'u8',
  'i8',
];

/** Two values of the narrower ranges have a product past 2³¹ and within 2⁵³. */
function parameter(random: Random, { infinities }: Style, name: string, kind: Parameter['kind']): Parameter {
  const words = ['i32', 'i32', 'u32'] as const;
  const element = random.pick(kind === 'scalar' ? words : [...words, ...words, 'u8', 'i8', 'f32', 'f32']);
  const bound = 2 ** random.pick([17, 26, 26, 33, 33, 40]);
  if (element === 'f32') return { name, element, kind, ...upTo(bound, !infinities) };
  return { name, element, kind, ...upTo(Math.min(bound, ELEMENT_BOUNDS[element])) };
}

export function generateWholeProgram(seed: number): WholeProgram {
  const random = new Random(seed);
  const style: Style = {
    quotients: random.chance(0.65),
    infinities: random.chance(0.4),
    strayLoads: random.chance(0.3),
    strayStores: random.chance(0.12),
  };
  const parameters = [
    ...random.several(0, 2, (count) => parameter(random, style, `s${count}`, 'scalar')),
    ...random.several(1, 3, (count) => parameter(random, style, `x${count}`, 'column')),
    ...random.several(0, 1, () => parameter(random, style, 'list', 'list')),
  ];
  const outputs = random.several(1, 2, (count): Output => {
    const element = random.pick(['i32', 'i32', 'i32', 'u32', 'u32', 'u8', 'f32', 'f32', 'f64', 'f64']);
    return { name: `out${count}`, element, rows: 0 };
  });
  let names = 0;
  const outside: Scope = {
    random,
    style,
    freshName: (prefix) => `${prefix}${names++}`,
    variables: [],
    arrays: [],
    callees: [],
    outputs: [],
    inKernel: false,
    jumps: [],
    depth: 2,
    visits: 1,
  };
  const helpers = random.several(-2, 1, () => line(functionDeclaration(outside, 'helper'), 'helper'));
  const scope: Scope = {
    ...outside,
    variables: [{ name: 'id', ...upTo(MAX_THREADS) }, ...parameters.filter(({ kind }) => kind === 'scalar')],
    arrays: parameters.flatMap(({ kind, ...rest }) =>
      kind === 'scalar' ? [] : [{ ...rest, kind, floats: rest.element === 'f32' }],
    ),
    outputs,
    inKernel: true,
  };
  const given = scope.variables.length;
  const closures = random.several(-5, 1, () => line(functionDeclaration(scope, 'f')));
  const work = statements(scope, 1, 3);
  const results = scope.variables
    .slice(given)
    .filter(({ fraction, changes }) => !fraction && (changes ?? random.chance(0.4)));
  const stores = [...results.map((result) => store(scope, term(result)`${result.name}`)), store(scope)];
  return {
    seed,
    workgroup: random.pick([1, 8, 16, 32, 64, 64]),
    parameters,
    outputs,
    helpers: code`${helpers}`,
    body: code`const id = globalId.x;\n${closures}${work}${stores.map((one) => line(one))}`,
  };
}

/** A script whose `define` takes Lanewise's exports and returns the kernel. It declares only what it uses. */
export function wholeProgramText({ workgroup, parameters, outputs, helpers, body }: WholeProgram): string {
  const words = wordsOf(body);
  const args = [
    ['n', 'i32'] as const,
    ...parameters.map(
      ({ name, kind, element }) => [name, kind === 'scalar' ? element : `input(${element})`] as const,
    ),
    ...outputs.map(({ name, element }) => [name, `output(${element})`] as const),
  ].filter(([name]) => words.has(name));
  const uses = [...words].filter((name) => name.startsWith('helper'));
  const context = [...BUILTINS.filter((name) => words.has(name)), ...uses];
  return [
    // Otherwise a variable whose declaration the reducer took out would become a global.
    "'use strict';",
    'function define({ kernel, input, output, f32, f64, i32, u32, u8, i8 }) {',
    ...(textOf(helpers) ? [indent(textOf(helpers), 1)] : []),
    '  return kernel(',
    '    {',
    `      args: { ${args.map((arg) => arg.join(': ')).join(', ')} },`,
    `      workgroup: [${workgroup}],`,
    `      uses: { ${uses.join(', ')} },`,
    '    },',
    `    ({ ${args.map(([name]) => name).join(', ')} }, { ${context.join(', ')} }) => {`,
    indent(textOf(body), 3),
    '    },',
    '  );',
    '}',
  ].join('\n');
}
