/** Turns each task into the calls that do it. */
import { transpose, type Epilogue, type FusedInput } from '@lanewise/kernels';
import type { Device, DeviceBuffer, Queue } from '@lanewise/runtime';
import { invalid } from '@lanewise/runtime/checks';
import { inOrder, sameAccess } from '../fusion/access.js';
import { fusedName, helperFor, kernelFor } from '../fusion/cache.js';
import { buildCode, type Code, type Role, type Source } from '../fusion/code.js';
import { beneathViews, type Formula, type Term } from '../fusion/formula.js';
import type { Task } from '../fusion/fuse.js';
import { TRANSPOSE } from '../operations/views.js';
import type { Steps } from '../pacing.js';
import type { Method } from '../registry.js';
import { operandsOf, type Access, type Call, type TensorElement } from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';
import { Loans } from './loans.js';

export type TensorBuffer = DeviceBuffer<TensorElement>;

/** What a step is given at a run. */
export interface Site {
  readonly queue: Queue;
  readonly bufferOf: (tensor: Tensor) => TensorBuffer;
  readonly out: TensorBuffer;
  readonly counter: () => DeviceBuffer<'u32'>;
}

export interface Step {
  readonly name: string;
  readonly output: Tensor;
  readonly inputs: readonly Tensor[];
  /** The inputs that it reads anywhere but at the element that it is storing. */
  readonly gathered: readonly Tensor[];
  /** One with many launches gives them as steps. */
  readonly run?: (site: Site) => Steps | void;
  readonly host?: (inputs: (Float32Array | Int32Array)[]) => unknown;
}

function valuesOf(
  { scalars, buffers }: Code,
  bufferOf: Site['bufferOf'],
): Record<string, number | DeviceBuffer> {
  const values: Record<string, number | DeviceBuffer> = { ...scalars };
  for (const [name, tensor] of buffers) values[name] = bufferOf(tensor);
  return values;
}

function launcher(device: Device, source: Source, target: Access): { code: Code; run: (site: Site) => void } {
  const code = buildCode(source, { kind: 'kernel', target });
  const kernel = kernelFor(device, code);
  const { threads } = code;
  return {
    code,
    run: ({ queue, bufferOf, out }) =>
      queue.launch(kernel, { ...valuesOf(code, bufferOf), out }, { threads }),
  };
}

function hook(
  device: Device,
  formula: Formula,
  role: Exclude<Role, { kind: 'kernel' }>,
): { code: Code; bind: (site: Site) => Epilogue & FusedInput } {
  const code = buildCode(formula, role);
  const [apply, { args }] = [helperFor(device, code), code.builder];
  const type = role.kind === 'input' ? { type: formula.result.tensor.type } : {};
  return {
    code,
    bind: ({ bufferOf }) =>
      ({ apply, args, values: valuesOf(code, bufferOf), ...type }) as Epilogue & FusedInput,
  };
}

/** The one tensor that a formula reads whole and unchanged, if that is all that it does. */
function plainInput({ result, order }: Formula): Tensor | undefined {
  const term = beneathViews(result);
  return term.kind === 'load' && term.tensor.size === result.tensor.size && sameAccess(term.access, order)
    ? term.tensor
    : undefined;
}

function formulaStep(device: Device, output: Tensor, formula: Formula): Step {
  const { loads, result, order } = formula;
  const inputs = loads.map(({ tensor }) => tensor);
  const gathered = loads.flatMap(({ tensor, access }) => (sameAccess(access, order) ? [] : tensor));
  if (output.operation === TRANSPOSE && result.operands[0]!.kind === 'load') {
    const options = { shape: inputs[0]!.shape, axes: output.attributes as number[] };
    const run = ({ queue, bufferOf, out }: Site): void =>
      transpose(queue, bufferOf(inputs[0]!), out, options);
    return { name: 'transpose', output, inputs, gathered: inputs, run };
  }
  const { code, run } = launcher(device, formula, order);
  return {
    name: code.names.length > 0 ? fusedName(code.names) : output.operation.name,
    output,
    inputs,
    gathered,
    run,
  };
}

function builtInStep(device: Device, { output, formula, routine }: Task): Step {
  const { node, input } = routine!;
  const plain = input && plainInput(input);
  const before =
    input && !plain
      ? hook(device, input, { kind: 'input', axes: node.operation.foldedAxes!(node) })
      : undefined;
  const after = formula && hook(device, formula, { kind: 'epilogue' });
  const operands = before ? [] : plain ? [plain] : operandsOf(node);
  const inputs = [
    ...operands,
    ...[before, after].flatMap((fused) => [...(fused?.code.buffers.values() ?? [])]),
  ];
  const seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  const placers: ((site: Site) => void)[] = [];
  const placer = (tensor: Tensor, target: Access): ((site: Site) => void) => {
    const result = { kind: 'load', tensor, access: inOrder(tensor.shape) } as Term;
    return tensor.size === 0
      ? () => {}
      : launcher(device, { shape: tensor.shape, result, loads: [result] }, target).run;
  };
  return {
    name: fusedName([...(before?.code.names ?? []), node.operation.name, ...(after?.code.names ?? [])]),
    output,
    inputs,
    gathered: inputs,
    run: (site) =>
      node.operation.run!({
        queue: site.queue,
        node,
        inputs: operands.map(site.bufferOf) as Call<unknown>['inputs'],
        out: site.out as Call<unknown>['out'],
        epilogue: after?.bind(site),
        fusedInput: before?.bind(site),
        place: (index, access) => (placers[index] ??= placer(operands[index]!, access))(site),
        chance: () => ({ seed, counterBuffer: site.counter() }),
      }),
  };
}

function userStep(output: Tensor, method: Exclude<Method, { kind: 'built-in' }>): Step {
  const { operation, inputs, attributes, shape: outputShape } = output;
  const shapes = { inputShapes: inputs.map(({ shape }) => shape), outputShape, attributes };
  const step = { name: operation.name, output, inputs, gathered: inputs };
  if (method.kind === 'host') return { ...step, host: (data) => method.host({ ...shapes, inputs: data }) };
  return {
    ...step,
    run({ queue, bufferOf, out }) {
      queue.fill(out, 0);
      using loans = new Loans();
      const returned: unknown = method.kernel(queue, {
        ...shapes,
        inputs: inputs.map((input) => loans.lend(bufferOf(input))),
        output: loans.lend(out),
      });
      if (!(returned instanceof Promise)) return;
      // What it enqueues later fails too, for the same cause.
      returned.catch(() => {});
      throw invalid(
        `The kernel of ${operation.name}() is async, and must enqueue all of its work before it returns. Only a host function can wait.`,
      );
    },
  };
}

export function stepOf(device: Device, task: Task): Step {
  const { output, formula, routine } = task;
  if (!routine) return formulaStep(device, output, formula!);
  return routine.method.kind === 'built-in' ? builtInStep(device, task) : userStep(output, routine.method);
}
