/** Makes whole kernels, which end and are free of races by construction. */
import { ELEMENT_TYPES, type ArrayElement, type Triple } from '@lanewise/core/compiler';
import { code, line, textOf, wordsOf, type Code } from '../code.js';
import { Random } from '../random.js';
import { crowdedWork } from './crowded.js';
import { callTo, helperFunction, innerFunction } from './functions.js';
import { COMMUTING, ownedLayout, write } from './memory.js';
import { CONTROL, phases, stretch, type SharedArray } from './phases.js';
import {
  anyNarrow,
  groupThreads,
  AMPLE_MARGIN,
  type Access,
  type Scope,
  type Style,
  type Variable,
} from './scope.js';
import { declaration, observations, RECORD, statements } from './statements.js';
import { SUBGROUP_BUILTINS, subgroupDeclaration } from './subgroups.js';
import { tinyWork } from './tiny.js';

export interface BufferParameter {
  readonly name: string;
  readonly element: ArrayElement;
  readonly access: 'input' | 'output';
  /** About how many elements it needs for each thread. */
  readonly spread: number;
  /** It has `AMPLE_MARGIN` more elements than there are threads. */
  readonly isAmple?: boolean;
  /** An earlier buffer that gets the very same view. */
  readonly aliasOf?: string;
}

/**
 * A `varied` kernel may use all of the language. A `tiny` one has a statement or two, and takes a tenth of the time.
 * A `crowded` one has more values and buffers than a processor has registers.
 */
export const FAMILIES = ['varied', 'tiny', 'crowded'] as const;
export type Family = (typeof FAMILIES)[number];

export interface Program {
  readonly seed: number;
  readonly family: Family;
  readonly style: Style;
  readonly buffers: readonly BufferParameter[];
  /** Definitions that stand before the kernel, each of which may call those before it. */
  readonly helpers: Code;
  readonly body: Code;
}

const WORKGROUPS: readonly (readonly number[])[] = [
  ...[1, 2, 3, 7, 8, 16, 24, 32, 32, 33, 64, 64, 64, 100, 128, 256, 256, 1024].map((size) => [size]),
  ...'3x5 1x64 2x8 4x4 8x8 8x8 16x16 16x16 32x2 12x3 64x1 17x2 32x32 4x4x4 2x3x5 8x2x2 1x1x9 16x1x3'
    .split(' ')
    .map((shape) => shape.split('x').map(Number)),
];

const INPUTS: Readonly<Record<string, ArrayElement>> = {
  starts: 'i32',
  order: 'i32',
  tiny: 'i8',
  bytes: 'u8',
  shorts: 'i16',
  halves: 'f16',
  brains: 'bf16',
  words: 'u32',
  doubles: 'f64',
  ints: 'i32',
  floats: 'f32',
};

/** `w`, `h` and `d` count the threads along each axis, and `n` counts them all. */
const SCALARS = {
  w: 'i32',
  h: 'i32',
  d: 'i32',
  n: 'i32',
  m: 'i32',
  few: 'i32',
  near: 'i32',
  si: 'i32',
  su: 'u32',
  sf: 'f32',
  sd: 'f64',
} as const;

export type ScalarName = keyof typeof SCALARS;

const USES: Readonly<Record<string, string>> = {
  STEPS: 'new Int32Array([2, 0, -1, 5, 1, 3])',
  WEIGHTS: 'new Float32Array([0.25, -1.5, 3, 0.1, 7, 0, -0.3, 2, 9])',
  GRID: '[{ size: 3, cells: [4, -1, 0, 9] }, { size: -2, cells: new Uint8Array([200, 1, 7, 255]) }]',
  twice: '(f, x) => f(f(x))',
  swapped: '(a, b) => [b, a]',
  tested: '(array, i) => (i >= 0 && i < array.length ? array[i] : 0)',
  clamped: '(array, i) => array[Math.min(Math.max(i, 0), array.length - 1)]',
  advance:
    'helper({ uses: { K: 1664525 } }, ({ K }, source) => (source.state = (Math.imul(source.state, K) + 12345) >>> 0))',
};

const BUILTINS = [
  'globalId localId groupId groupSize groupCount shared local barrier bitcast',
  'popcount countTrailingZeros mulHigh mulHighUnsigned',
  'atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompareExchange',
]
  .flatMap((names) => names.split(' '))
  .concat(ELEMENT_TYPES, SUBGROUP_BUILTINS);

function styleOf(random: Random): Style {
  const shape = random.pick(WORKGROUPS);
  const [x = 1, y = 1, z = 1] = shape;
  const workgroup: Triple = [x, y, z];
  const exact = random.chance(0.35);
  const brief = random.chance(0.75);
  return {
    workgroup,
    dimensions: shape.length === 1 && random.chance(0.15) ? 2 : shape.length,
    barriers: random.chance(brief ? 0.25 : 0.4),
    floats: random.chance(0.25) ? ['f32', 'f64'] : ['f32'],
    exact,
    subgroups: !exact && random.chance(0.2),
    fastMath: !exact && random.chance(0.15),
    guarded: random.chance(0.2),
    tame: brief || random.chance(0.4),
    brief,
  };
}

/** What each family changes in a random style. */
const STYLES: Readonly<Record<Family, (random: Random) => Partial<Style>>> = {
  varied: () => ({}),
  tiny: (random) => ({
    barriers: false,
    subgroups: false,
    tame: true,
    brief: true,
    guarded: random.chance(0.6),
    floats: random.chance(0.4) ? ['f32', 'f64'] : ['f32'],
  }),
  crowded: (random) => ({
    ...STYLES.tiny(random),
    exact: false,
  }),
};

function anyElement(random: Random, style: Style): ArrayElement {
  return random.pick([
    'i32',
    'i32',
    'i32',
    'u32',
    anyNarrow(random),
    anyNarrow(random),
    anyNarrow(random),
    ...style.floats,
    ...style.floats,
  ]);
}

function parameters(random: Random, style: Style): { buffers: BufferParameter[]; arrays: Access[] } {
  const inputs = Object.entries(INPUTS).filter(
    ([, element]) => element !== 'f64' || style.floats.includes('f64'),
  );
  const buffers = inputs.map(([name, element]): BufferParameter => ({
    name,
    element,
    access: 'input',
    spread: 2,
  }));
  const arrays: Access[] = [
    { name: 'STEPS', element: 'i32', use: 'read' },
    { name: 'WEIGHTS', element: 'f32', use: 'read' },
    ...inputs.map(([name, element]): Access => ({ name, element, use: 'read' })),
  ];
  const output = (name: string, element: ArrayElement, spread: number): void => {
    buffers.push({ name, element, access: 'output', spread });
  };
  for (const name of ['trace', 'perGroup', 'exchange']) output(name, 'i32', 1);
  output('strided', 'f32', 2);
  if (random.chance(0.15)) {
    const element = anyElement(random, style);
    output('flags', element, 1);
    arrays.push({ name: 'flags', element, use: 'flag' });
  }
  if (random.chance(0.12)) {
    output('tickets', 'i32', 1);
    output('claimed', 'i32', 1);
    arrays.push({ name: 'tickets', element: 'i32', use: 'tickets' });
  }
  if (random.chance(0.4)) {
    const element = random.pick(['i32', 'i32', 'u32', 'f32']);
    output('bins', element, 1);
    arrays.push({
      name: 'bins',
      element,
      use: 'combine',
      operations: element === 'f32' ? [random.pick(['Add', 'Add', 'Min', 'Max'])] : random.pick(COMMUTING),
    });
  }
  random.several(1, 3, (count) => {
    const [name, element] = [`out${count}`, anyElement(random, style)];
    const { cell, fields, spread } = ownedLayout(
      random,
      'id',
      'n',
      '(globalId.x * h + globalId.y) * d + globalId.z',
    );
    output(name, element, spread);
    arrays.push({ name, element, use: 'owned', cell, fields, writable: true, atomics: true });
    if (!random.chance(0.2)) return;
    const writable = random.chance(0.4);
    buffers.push({
      name: `same${count}`,
      element,
      access: writable ? 'output' : 'input',
      spread,
      aliasOf: name,
    });
    arrays.push({ name: `same${count}`, element, use: 'owned', cell, writable, atomics: writable });
  });
  return { buffers, arrays };
}

function ampleBuffers(random: Random, style: Style, family: Family): BufferParameter[] {
  const more = random.several(2, family === 'tiny' ? 2 : random.pick([4, 32]), () =>
    anyElement(random, style),
  );
  return [anyElement(random, style), 'i32' as const, 'u32' as const, ...style.floats, ...more].map(
    (element, count) => ({
      name: `ample${count}`,
      element,
      access: count === 0 ? 'output' : 'input',
      spread: 1,
      isAmple: true,
    }),
  );
}

function ampleAccess({ name, element, access }: BufferParameter): Access {
  const writable = access === 'output';
  const cell = ({ random }: Scope): Code =>
    code`id${writable ? '' : ` + ${random.between(0, AMPLE_MARGIN - 1)}`}`;
  return { name, element, use: 'owned', cell, writable, atomics: writable, isAmple: true };
}

const PREAMBLE_NAMES = ['id', 'lid', 'gid', 'rng', 'hash', 'total', 'turn'];

/** Declares `id`, and those of the other names that are `wanted`. */
function preamble(random: Random, { dimensions }: Style, wanted = new Set(PREAMBLE_NAMES)): Code[] {
  const flat = (id: string, width: string, height: string): string =>
    [`${id}.x`, `${id}.y * ${width} + ${id}.x`, `(${id}.z * ${height} + ${id}.y) * ${width} + ${id}.x`][
      dimensions - 1
    ]!;
  const rebuilt = dimensions === 1 && random.chance(0.2);
  return [
    `const id = ${rebuilt ? 'groupId.x * groupSize.x + localId.x' : flat('globalId', 'w', 'h')};`,
    `const lid = ${flat('localId', 'groupSize.x', 'groupSize.y')};`,
    `const gid = ${flat('groupId', 'groupCount.x', 'groupCount.y')};`,
    'const rng = { state: (id + 1) >>> 0 };',
    'let hash = i32(0);',
    'let total = f32(0);',
    'let turn = few;',
  ]
    .filter((_, at) => at === 0 || wanted.has(PREAMBLE_NAMES[at]!))
    .map((text) => line(code`${text}`, 'preamble'));
}

function withBarriers(scope: Scope): Code[] {
  const { random, style } = scope;
  const size = groupThreads(style);
  const shared = random.several(1, style.brief ? 1 : 2, (count): SharedArray => {
    const length = random.pick([size, size, size + 1, 2 * size, Math.min(4 * size, 2048), 16]);
    return { name: `tile${count}`, element: anyElement(random, style), length };
  });
  const declarations = [CONTROL, ...shared].map(({ name, element, length }) =>
    line(code`const ${name} = shared(${element}, ${length});`),
  );
  const fill = code`${stretch({ ...scope, jumps: [] }, shared, 0)}barrier();`;
  return [
    ...declarations,
    line(fill, 'phase'),
    ...phases(scope, shared, 1, style.brief ? 1 : 3),
    ...stretch(scope, shared, 0.9),
  ];
}

export function generateProgram(seed: number, family: Family = 'varied'): Program {
  const random = new Random(seed);
  const style = { ...styleOf(random), ...STYLES[family](random) };
  const { buffers, arrays } = parameters(random, style);
  const scalars = Object.entries(SCALARS).filter(([, kind]) => kind !== 'f64' || style.floats.includes(kind));
  const given = scalars.map(([name, kind]): Variable => ({ name, kind, uniform: true }));
  let names = 0;
  const scope: Scope = {
    random,
    style,
    freshName: (prefix) => `${prefix}${names++}`,
    variables: [
      ...given,
      { name: 'turn', kind: 'i32', mutable: true, uniform: true },
      { name: 'total', kind: 'f32', mutable: true },
    ],
    arrays,
    functions: [],
    jumps: [() => code`{\n${line(code`${RECORD}`)}return;\n}`],
    depth: style.tame && !style.barriers ? 2 : 3,
    visits: 1,
    uniform: false,
  };
  const plain = { seed, family, style, buffers, helpers: code`` };
  if (family !== 'varied') {
    const ample = ampleBuffers(random, style, family);
    const inputs = ample.filter(({ access }) => access === 'input');
    const work =
      family === 'crowded'
        ? code`${crowdedWork(scope, inputs)}${observations(scope.variables.slice(given.length))}`
        : tinyWork(random.chance(0.7) ? { ...scope, arrays: ample.map(ampleAccess) } : scope);
    const body = code`${preamble(random, style, wordsOf(work))}${work}`;
    return { ...plain, buffers: [...buffers, ...ample], body };
  }
  const visible = {
    builtins: BUILTINS,
    uses: Object.keys(USES),
    passed: [...Object.keys(SCALARS), ...buffers.map(({ name }) => name), ...PREAMBLE_NAMES],
  };
  const helpers = random.several(-6, 2, () => line(helperFunction(scope, visible), 'helper'));
  const start = [
    ...preamble(random, style),
    ...random.several(1, style.brief ? 1 : style.tame ? 2 : 4, () => line(declaration(scope))),
    ...(style.subgroups ? random.several(1, 3, () => line(subgroupDeclaration(scope))) : []),
    ...random.several(style.tame ? -5 : -1, 2, () => line(innerFunction(scope))),
    ...scope.functions.map((callee) => line(callTo(scope, callee))),
  ];
  // Statements with no jumps come first, so that most threads do some work.
  const first = (depth: number): Code[] => statements({ ...scope, jumps: [], depth }, 0, style.brief ? 0 : 2);
  const work = style.barriers
    ? [...first(1), ...withBarriers(scope)]
    : [...first(scope.depth), ...statements(scope, 1, style.tame ? 2 : 4)];
  const end = [line(write(scope)), ...observations(scope.variables.slice(given.length))];
  return { ...plain, helpers: code`${helpers}`, body: code`${start}${work}${end}` };
}

export function indent(text: string, start: number): string {
  let level = start;
  const lines = text.split('\n').filter((row) => row !== '');
  return lines
    .map((row) => {
      if (row.startsWith('}')) level--;
      const indented = '  '.repeat(level) + row;
      if (row.endsWith('{')) level++;
      return indented;
    })
    .join('\n');
}

/** A script whose `define` takes Lanewise's exports and returns the kernel. It declares only what it uses. */
export function programText({ style, buffers, helpers, body }: Program): string {
  const text = indent(textOf(body), 3);
  const words = wordsOf(body);
  const helperWords = wordsOf(helpers);
  const args = [
    ...Object.entries(SCALARS),
    ...buffers.map(({ name, access, element }) => [name, `${access}(${element})`] as const),
  ].filter(([name]) => words.has(name));
  const uses = [...words].filter((name) => Object.hasOwn(USES, name) || /^helper\d+$/.test(name));
  const context = [...BUILTINS.filter((name) => words.has(name)), ...uses];
  return [
    `function define({ kernel, helper, input, output, ${ELEMENT_TYPES.join(', ')} }) {`,
    ...Object.entries(USES)
      .filter(([name]) => words.has(name) || helperWords.has(name))
      .map(([name, value]) => `  const ${name} = ${value};`),
    ...(helperWords.size > 0 ? [indent(textOf(helpers), 1)] : []),
    '  return kernel(',
    '    {',
    `      args: { ${args.map((arg) => arg.join(': ')).join(', ')} },`,
    `      workgroup: [${style.workgroup.join(', ')}],`,
    `      uses: { ${uses.join(', ')} },`,
    ...(style.fastMath ? ['      fastMath: true,'] : []),
    '    },',
    `    ({ ${args.map(([name]) => name).join(', ')} }, { ${context.join(', ')} }) => {`,
    text,
    '    },',
    '  );',
    '}',
  ].join('\n');
}
