/** Runs a kernel's function as JavaScript on typed arrays. Nothing here knows a rule of the compiler's. */
import type { NumberType } from 'lanewise';
import { TYPES } from '../engines/device.js';
import { runScript } from '../engines/script.js';
import { bindViews, HOST_ARRAYS, type Contents, type HostArray, type Launch } from '../launch.js';

/** A kernel with one axis and no barrier. */
export interface PlainKernel {
  /** The names of the outputs start with `out`. */
  readonly args: Readonly<Record<string, unknown>>;
  readonly workgroup: readonly number[];
  readonly uses?: object;
  readonly body: (args: object, context: object) => void;
}

export interface PlainResult {
  readonly contents: Contents;
  /** JavaScript dropped a store, which the `check` engine reports. */
  readonly strayed: boolean;
}

export function plainKernelOf(script: string): PlainKernel {
  const kernel = (definition: object, body: unknown): object => ({ ...definition, body });
  return runScript(script, { ...TYPES, input: Object, output: Object, kernel }) as PlainKernel;
}

export function runPlain({ args, workgroup, uses, body }: PlainKernel, launch: Launch<string>): PlainResult {
  let strayed = false;
  const watched = (array: HostArray): HostArray =>
    new Proxy(array, {
      get: (_, key): unknown => Reflect.get(array, key),
      set: (_, key, value) => {
        strayed ||= !(key in array);
        return Reflect.set(array, key, value);
      },
    });
  const memories = bindViews(launch, Object.keys(args), ({ data, start, end }) => {
    const whole = data.slice();
    return { whole, view: whole.subarray(start, end) };
  });
  const values: Record<string, unknown> = { ...launch.scalars };
  for (const [name, { view }] of memories) values[name] = name.startsWith('out') ? watched(view) : view;
  const [threads] = launch.threads;
  const size = workgroup[0]!;
  const common = {
    ...TYPES,
    ...uses,
    groupSize: { x: size },
    groupCount: { x: Math.ceil(threads / size) },
    local: ({ name }: NumberType, length: number) =>
      watched(new HOST_ARRAYS[name as keyof typeof HOST_ARRAYS](length)),
  };
  for (let x = 0; x < threads; x++) {
    body(values, {
      ...common,
      globalId: { x },
      localId: { x: x % size },
      groupId: { x: Math.floor(x / size) },
    });
  }
  return { contents: new Map([...memories].map(([name, { whole }]) => [name, whole])), strayed };
}

/** The first element that is not JavaScript's. Zeros are equal whatever their signs, and so are NaNs. */
export function firstMismatch(
  expected: Contents,
  actual: Contents,
  launch: Launch<string>,
  tolerance = 0,
): { readonly index: number; readonly text: string } | undefined {
  for (const [name, wanted] of expected) {
    const found = actual.get(name)!;
    for (let at = 0; at < wanted.length; at++) {
      const [right, value] = [wanted[at]!, found[at]!];
      if (value === right || Object.is(value, right) || Math.abs(value / right - 1) < tolerance) continue;
      const index = at - launch.views.get(name)!.start;
      return { index, text: `${name}[${index}] is ${value}, and JavaScript gives ${right}` };
    }
  }
  return undefined;
}
