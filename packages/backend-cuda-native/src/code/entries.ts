/** The function that runs one thread of one group, and the entry points around it that `kernel-abi.ts` describes. */
import { commentText, usesSubgroups, type Axis, type KernelIR } from '@lanewise/core/compiler';
import { MAX_COUNT } from '@lanewise/runtime/kit';
import type { Arrays } from './arrays.js';
import { AXES } from './dialect.js';
import { WARP_SIZE, type KernelAbi } from './kernel-abi.js';
import { TYPE_NAMES } from './operations.js';
import { arraysToZero } from './shared-zeroing.js';

const EACH_AXIS: readonly Axis[] = [0, 1, 2];

interface Parameter {
  readonly offset: number;
  readonly type: string;
  readonly name: string;
  readonly comment?: string;
}

export interface Frame {
  readonly ir: KernelIR;
  readonly abi: KernelAbi;
  readonly arrays: Arrays;
  /** Whether a launch may end in the middle of a group. */
  readonly hasPartialGroups: boolean;
}

function perAxis(text: (name: string, axis: Axis) => string): string[] {
  return EACH_AXIS.map((axis) => text(AXES[axis], axis));
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** In the order of their offsets, so `threads_address` is the first. */
function parametersOf({ ir, abi: { parameters }, arrays }: Frame): Parameter[] {
  return [
    { offset: parameters.threadsAddress, type: 'const unsigned*', name: 'threads_address' },
    ...EACH_AXIS.map((axis) => ({
      offset: parameters.threads + 4 * axis,
      type: 'unsigned',
      name: `threads_${AXES[axis]}`,
    })),
    ...parameters.buffers.flatMap(({ address, length }, index) => [
      {
        offset: address,
        type: arrays.pointerType(index),
        name: `a${index}`,
        comment: ir.arrays[index]!.name,
      },
      { offset: length, type: 'unsigned', name: `length${index}` },
    ]),
    ...parameters.scalars.map(({ offset, element }, index) => ({
      offset,
      type: TYPE_NAMES[element === 'u32' ? 'i32' : element],
      name: `scalar${index}`,
      comment: ir.scalars[index]!.name,
    })),
    ...(parameters.failure
      ? [
          { offset: parameters.failure.refusal, type: 'unsigned long long*', name: 'refusal' },
          { offset: parameters.failure.tag, type: 'unsigned', name: 'tag' },
        ]
      : []),
  ].toSorted((a, b) => a.offset - b.offset);
}

function declarations(parameters: readonly Parameter[]): string[] {
  return parameters.map(({ type, name, comment }, index) => {
    const end = index === parameters.length - 1 ? ') {' : ',';
    return `    ${type} ${name}${end}${comment === undefined ? '' : `  // ${commentText(comment)}`}`;
  });
}

function groupThreads({ workgroup: [width, height, depth] }: KernelIR): number {
  return width * height * depth;
}

/** Names the ids, zeroes shared memory, and sends home the threads that lie past the launch's edge. */
function prologue({ ir, arrays, hasPartialGroups }: Frame): string[] {
  const { workgroup } = ir;
  const threads = groupThreads(ir);
  const zeroed = [...arraysToZero(ir)];
  const lines = [
    ...perAxis(
      (name, axis) => `const unsigned local_${name} = ${workgroup[axis] > 1 ? `threadIdx.${name}` : 0};`,
    ),
    ...perAxis(
      (name, axis) => `const unsigned global_${name} = group_${name} * ${workgroup[axis]}u + local_${name};`,
    ),
    ...arrays.scratch(),
  ];
  if (zeroed.length > 0 || usesSubgroups(ir)) {
    lines.push(
      `const unsigned thread = (local_z * ${workgroup[1]}u + local_y) * ${workgroup[0]}u + local_x;`,
    );
  }
  if (usesSubgroups(ir)) {
    const rest = threads % WARP_SIZE;
    const last = rest === 0 ? '' : `thread >= ${threads - rest}u ? 0x${(2 ** rest - 1).toString(16)}u : `;
    lines.push(`const unsigned warp_lanes = ${last}0xffffffffu;`);
  }
  for (const array of zeroed) {
    lines.push(
      `for (unsigned i = thread; i < ${arrays.lengthText(array)}; i += ${threads}u) a${array}[i] = 0;`,
    );
  }
  if (zeroed.length > 0) lines.push('__syncthreads();');
  const edges = EACH_AXIS.filter((axis) => hasPartialGroups && workgroup[axis] > 1).map((axis) => AXES[axis]);
  if (edges.length > 0) {
    lines.push(`if (${edges.map((name) => `global_${name} >= threads_${name}`).join(' || ')}) return;`);
  }
  return lines;
}

/** `body` is indented by one level. Its `#line` directives hold to the end of the text, so it comes last. */
export function functionsAround(frame: Frame, body: readonly string[]): string[] {
  const { ir, abi, arrays } = frame;
  const parameters = parametersOf(frame);
  const passed = parameters.slice(1);
  const place = ['group', 'groups'].map(
    (kind) => `    ${perAxis((name) => `unsigned ${kind}_${name}`).join(', ')},`,
  );
  const head = ['static __device__ __forceinline__ void run_thread(', ...place, ...declarations(passed)];
  const call = (where: string): string =>
    `run_thread(${where}, ${passed.map(({ name }) => name).join(', ')});`;
  const entry = (name: string, lines: readonly string[]): string =>
    [
      `extern "C" __global__ void __launch_bounds__(${groupThreads(ir)}) ${name}(`,
      ...declarations(parameters),
      ...indented(lines),
      '}',
    ].join('\n');

  // The groups may be too many for 64 bits, so the three ids count like an odometer.
  const folded = [
    'if (threads_address) {',
    ...perAxis((name, axis) => `  threads_${name} = threads_address[${axis}];`),
    '  if (threads_x == 0) return;',
    '}',
    ...perAxis(
      (name, axis) => `const unsigned groups_${name} = (threads_${name} - 1) / ${ir.workgroup[axis]}u + 1;`,
    ),
    'for (unsigned x = blockIdx.x, y = 0, z = 0;; x += gridDim.x) {',
    '  if (x >= groups_x) {',
    '    y += x / groups_x;',
    '    x %= groups_x;',
    '    z += y / groups_y;',
    '    y %= groups_y;',
    '    if (z >= groups_z) return;',
    '  }',
    `  ${call('x, y, z, groups_x, groups_y, groups_z')}`,
    ...(arrays.hasShared ? ['  __syncthreads();  // The next group has the same shared memory.'] : []),
    '}',
  ];
  const prototype = `static __device__ __forceinline__ void run_thread(${[...Array<string>(6).fill('unsigned'), ...passed.map(({ type }) => type)].join(', ')});`;
  return [
    prototype,
    entry(abi.entries.direct, [call('blockIdx.x, blockIdx.y, blockIdx.z, gridDim.x, gridDim.y, gridDim.z')]),
    entry(abi.entries.folded, folded),
    countsEntry(frame),
    [...head, ...indented(prologue(frame)), ...body, '}'].join('\n'),
  ];
}

function countsEntry({ ir, abi }: Frame): string {
  return `extern "C" __global__ void ${abi.entries.counts}(
    const unsigned* counts, unsigned* threads, unsigned* refusal, unsigned tag, unsigned in_groups) {
${perAxis((name, axis) => `  const unsigned long long ${name} = counts[${axis}] * (in_groups ? ${ir.workgroup[axis]}ull : 1ull);`).join('\n')}
  const bool is_empty = x == 0 || y == 0 || z == 0;
  const bool is_refused = !is_empty && (x | y | z) > ${MAX_COUNT}u;
  if (is_refused && refusal[0] == 0) {
    *(unsigned long long*)refusal = tag;
    for (int axis = 0; axis < 3; axis++) refusal[2 + axis] = counts[axis];
  }
${perAxis((name, axis) => `  threads[${axis}] = is_empty || is_refused ? 0 : ${name};`).join('\n')}
}`;
}
