import {
  commentText,
  mayFail,
  needsWholeGroup,
  someStatement,
  usesSubgroups,
  type Builtin,
  type Dialect,
  type KernelIR,
  type Subgroup,
} from '@lanewise/core/compiler';
import { accessWords, finish, printStatements, type Steps } from '@lanewise/core/stepwise';
import { barriersOrderBuffers, proveUniformity, type WgslInstruction } from './barriers.js';
import { expressionsOf, valueText } from './expressions.js';
import { findPinnedFloats } from './float-order.js';
import { Functions } from './functions.js';
import { GRID_BINDING, GRID_STRUCT, LAUNCH_BINDING, launchStruct, sitesBinding } from './launch-layout.js';
import { lower } from './lower.js';
import { Memory, separateSlots, type MemoryOptions } from './memory.js';
import { ballotFunction, laneCheck, shuffleFunction, SUBGROUP_PARAMETER } from './subgroups.js';

export interface ShaderOptions extends MemoryOptions {
  /** The sizes are in the `grid` uniform, which an earlier dispatch wrote. */
  readonly indirect: boolean;
  readonly subgroupSize: number;
  /** Narrow shared arrays share words, which is slower and smaller than a word for each element. */
  readonly packsShared: boolean;
}

export interface Shader {
  readonly code: string;
  readonly sharedBytes: number;
}

const AXES = ['x', 'y', 'z'] as const;

/** What most GPUs have. It only shapes the text that `emitWgsl` shows. */
const USUAL_SUBGROUP_SIZE = 32;

/** A direct launch that is too large takes several dispatches, and one from a buffer is numbered in one. */
function findGroup(indirect: boolean): string[] {
  if (!indirect) return ['let group = launch.first + dispatched;'];
  return [
    'var group = dispatched;',
    'if (any(grid.dispatch.xyz != grid.groups)) {',
    '  let number = dispatched.y * grid.dispatch.x + dispatched.x;',
    '  let row = number / grid.groups.x;',
    '  group = vec3u(number % grid.groups.x, row % grid.groups.y, row / grid.groups.y);',
    '  if (group.z >= grid.groups.z) { return; }',
    '}',
  ];
}

/** Prints a kernel that `lower` has been over. */
export function* printShader(lowered: KernelIR, options: ShaderOptions): Steps<Shader> {
  const { indirect, subgroupSize } = options;
  const words = yield* accessWords(lowered, options.packsShared);
  const { ir } = words;
  const { workgroup } = ir;
  const functions = new Functions();
  const expression = expressionsOf(ir, yield* findPinnedFloats(ir), functions);
  const memory = new Memory(words, options, functions);
  const { statements } = yield* proveUniformity(ir, options.slots);
  const threadsMeet = needsWholeGroup(ir.body.statements);
  const sizes = indirect ? 'grid' : 'launch';
  const barrier = ['workgroupBarrier();', ...(barriersOrderBuffers(ir) ? ['storageBarrier();'] : [])];

  const scalars = [
    ...lowered.scalars.map((_, index) => `launch.scalar${index}`),
    ...words.offsetBuffers.map((array) => `i32(launch.offset${array})`),
  ];

  const builtin = ({ name, axis }: Builtin): string =>
    `i32(${{ globalId: 'global', localId: 'local', groupId: 'group', groupCount: `${sizes}.groups` }[name]}.${AXES[axis]})`;

  function subgroup({ op, args: [value, source] }: Subgroup): string {
    if (op === 'ballot') return `ballot(${valueText(value!)}, thread, lane, in_order)`;
    const bits = `bitcast<i32>(${valueText(value!)})`;
    return `bitcast<${value!.type}>(shuffle(${bits}, ${valueText(source!)}, thread, lane, in_order))`;
  }

  function instruction(leaf: WgslInstruction): readonly string[] {
    const define = (text: string): string[] => [`let ${valueText(leaf.result!)} = ${text};`];
    switch (leaf.kind) {
      case 'op':
        return define(expression(leaf));
      case 'builtin':
        return define(builtin(leaf));
      case 'scalar':
        return define(scalars[leaf.index]!);
      case 'length':
        return define(`launch.length${leaf.array}`);
      case 'load':
        return define(memory.load(leaf));
      case 'store':
        return [memory.store(leaf)];
      case 'atomic':
        return memory.atomic(leaf);
      case 'clear':
        return [memory.clear(leaf.array)];
      case 'barrier':
        return barrier;
      case 'subgroup':
        return define(subgroup(leaf));
      case 'agree':
        return [
          `if (thread == 0) { agreed = ${valueText(leaf.args[0]!)}; }`,
          ...define('workgroupUniformLoad(&agreed)'),
        ];
      case 'leave':
        return ['break;'];
      // After a `return` that only some threads may take, WGSL rejects every barrier.
      case 'fail':
        return [
          `textureStore(sites, vec2u(launch.texel, 0), vec4u(${leaf.site}));`,
          ...(threadsMeet ? [] : ['return;']),
        ];
      case 'log':
        return [];
    }
  }

  const dialect: Dialect<WgslInstruction> = {
    endlessLoop: 'loop',
    registers: (variable) => [{ name: valueText(variable), type: variable.type }],
    read: (value) => [valueText(value)],
    condition: valueText,
    declare: ({ name, type }, initial) =>
      `var ${name}: ${type}${initial === undefined ? '' : ` = ${initial}`};`,
    instruction,
  };
  const body = yield* printStatements(dialect, statements, 1);

  const threads = workgroup[0] * workgroup[1] * workgroup[2];
  const shuffles = usesSubgroups(ir);
  const votes = someStatement(statements, (found) => found.kind === 'subgroup' && found.op === 'ballot');
  const agrees = shuffles || someStatement(statements, ({ kind }) => kind === 'agree');
  if (agrees) memory.addShared('agreed: bool;', 1);
  if (shuffles) {
    memory.addShared(`exchange: array<i32, ${threads}>;`, threads);
    memory.addShared('disorder: atomic<u32>;', 1);
  }
  const surplus = AXES.filter((_, axis) => workgroup[axis]! > 1 && !threadsMeet)
    .map((axis) => `(global.${axis} >= ${sizes}.threads.${axis})`)
    .join(' | ');
  const parameters = [
    '@builtin(workgroup_id) dispatched: vec3u',
    '@builtin(local_invocation_id) local: vec3u',
    ...(agrees ? ['@builtin(local_invocation_index) thread: u32'] : []),
    ...(shuffles ? [SUBGROUP_PARAMETER] : []),
  ];
  const prologue = [
    ...findGroup(indirect),
    `let global = group * vec3u(${workgroup.join(', ')}) + local;`,
    ...(surplus ? [`if (${surplus}) { return; }`] : []),
    'let zero = launch.zero;',
    ...memory.locals,
    ...(shuffles ? laneCheck(subgroupSize) : []),
  ];
  const lines = [
    `// ${commentText(ir.name)}`,
    ...(shuffles ? ['enable subgroups;', shuffleFunction(subgroupSize)] : []),
    ...(votes ? [ballotFunction(subgroupSize, threads)] : []),
    ...launchStruct(lowered),
    `@group(0) @binding(${LAUNCH_BINDING}) var<uniform> launch: Launch;`,
    ...(indirect ? [GRID_STRUCT, `@group(0) @binding(${GRID_BINDING}) var<uniform> grid: Grid;`] : []),
    ...memory.globals,
    ...(mayFail(ir)
      ? [
          `@group(0) @binding(${sitesBinding(options.slots.length)}) var sites: texture_storage_2d<r32uint, write>;`,
        ]
      : []),
    ...functions.definitions,
    '',
    `@compute @workgroup_size(${workgroup.join(', ')})`,
    `fn main(${parameters.join(', ')}) {`,
    ...prologue.map((line) => `  ${line}`),
    ...body,
    '}',
    '',
  ];
  return { code: lines.join('\n'), sharedBytes: memory.sharedBytes };
}

/** The WGSL of a kernel in checked mode, with its arguments in separate buffers. It needs no device. */
export function emitWgsl(ir: KernelIR): string {
  const lowered = finish(lower(ir, 'checked', USUAL_SUBGROUP_SIZE));
  return finish(
    printShader(lowered, {
      slots: separateSlots(lowered),
      boundTables: [],
      packsShared: false,
      indirect: false,
      subgroupSize: USUAL_SUBGROUP_SIZE,
    }),
  ).code;
}
