/** Runs a kernel's text as plain JavaScript, with nothing of the compiler. Barriers become yields. */
import type { NumberType } from '@lanewise/core';
import { ELEMENTS, NUMBER_TYPES, type ArrayElement, type Triple } from '@lanewise/core/compiler';
import { bindViews, HOST_ARRAYS, type Contents, type HostArray, type Launch } from '../launch.js';
import { runScript } from './script.js';

interface Definition {
  readonly args: object;
  readonly workgroup: Triple;
  readonly uses: object;
  readonly body: (args: object, context: object) => Generator;
}

/** Out of bounds, a load gives 0 and a store is dropped. */
function checked(array: HostArray, element: ArrayElement): HostArray {
  return new Proxy(array, {
    get: (_, key) => {
      if (key === Symbol.iterator) return () => array.values();
      return key === 'length' ? array.length : (array[Number(key)] ?? 0);
    },
    set: (_, key, value: number) => {
      array[Number(key)] = ELEMENTS[element].coding ? NUMBER_TYPES[element](value) : value;
      return true;
    },
  });
}

function withCheckedTables(uses: object): object {
  return Object.fromEntries(
    Object.entries(uses).map(([name, used]) => [
      name,
      ArrayBuffer.isView(used) ? checked(used as HostArray, 'f32') : used,
    ]),
  );
}

function zeros({ name }: NumberType<ArrayElement>, length: number): HostArray {
  return checked(new HOST_ARRAYS[name](length), name);
}

function atomic(update: (old: number, a: number, b: number) => number) {
  return (array: HostArray, index: number, a: number, b: number): number => {
    const old = array[index]!;
    array[index] = update(old, a, b);
    return old;
  };
}

const BUILTINS = {
  ...NUMBER_TYPES,
  local: zeros,
  popcount: (word: number): number => (word >>> 0).toString(2).replaceAll('0', '').length,
  countTrailingZeros: (word: number): number => (word | 0 ? 31 - Math.clz32(word & -word) : 32),
  mulHigh: (a: number, b: number): number => Number((BigInt(a | 0) * BigInt(b | 0)) >> 32n),
  mulHighUnsigned: (a: number, b: number): number => Number((BigInt(a >>> 0) * BigInt(b >>> 0)) >> 32n),
  bitcast: ({ name }: NumberType, value: number): number =>
    name === 'f32'
      ? new Float32Array(Int32Array.of(value).buffer)[0]!
      : new Int32Array(Float32Array.of(value).buffer)[0]!,
  atomicAdd: atomic((old, value) => old + value),
  atomicSub: atomic((old, value) => old - value),
  atomicMin: atomic((old, value) => Math.min(old, value)),
  atomicMax: atomic((old, value) => Math.max(old, value)),
  atomicAnd: atomic((old, value) => old & value),
  atomicOr: atomic((old, value) => old | value),
  atomicXor: atomic((old, value) => old ^ value),
  atomicExchange: atomic((_, value) => value),
  atomicCompareExchange: atomic((old, expected, value) => (old === expected ? value : old)),
};

/** `running` gives the context of the thread whose turn it is. */
function definitionOf(script: string, running: () => object): Definition {
  const resumable = script
    .replace(/^( {4})(\(\{.*\}\)) => \{$/m, '$1function* $2 {')
    .replaceAll('barrier()', 'yield');
  return runScript(resumable, {
    ...NUMBER_TYPES,
    input: String,
    output: String,
    kernel: (definition: object, body: unknown) => ({ ...definition, body }),
    helper:
      ({ uses }: { uses: object }, body: (...args: unknown[]) => unknown) =>
      (...args: unknown[]) =>
        body(Object.setPrototypeOf(withCheckedTables(uses), running()), ...args),
  }) as Definition;
}

function* points([width, height, depth]: readonly number[]): Generator<Triple> {
  for (let z = 0; z < depth!; z++) {
    for (let y = 0; y < height!; y++) for (let x = 0; x < width!; x++) yield [x, y, z];
  }
}

const axes = ([x, y, z]: readonly number[]): object => ({ x, y, z });

export function runJavaScript(script: string, launch: Launch): Contents {
  let running = {};
  const { args, workgroup, uses, body } = definitionOf(script, () => running);
  const memories = bindViews(launch, Object.keys(args), ({ element, data, start, end }) => {
    const whole = data.slice();
    return { whole, view: checked(whole.subarray(start, end), element) };
  });
  const values = {
    ...launch.scalars,
    ...Object.fromEntries([...memories].map(([name, { view }]) => [name, view])),
  };
  const groups = launch.threads.map((count, axis) => Math.ceil(count / workgroup[axis]!));
  const common = {
    ...BUILTINS,
    ...withCheckedTables(uses),
    groupSize: axes(workgroup),
    groupCount: axes(groups),
  };
  for (const group of points(groups)) {
    const sharedArrays: HostArray[] = [];
    let threads = [...points(workgroup)].flatMap((local) => {
      const global = local.map((id, axis) => group[axis]! * workgroup[axis]! + id);
      if (global.some((id, axis) => id >= launch.threads[axis]!)) return [];
      let declared = 0;
      const shared = (type: NumberType<ArrayElement>, length: number): HostArray =>
        (sharedArrays[declared++] ??= zeros(type, length));
      const ids = { shared, globalId: axes(global), localId: axes(local), groupId: axes(group) };
      const context: object = Object.setPrototypeOf(ids, common);
      return [{ context, steps: body(values, context) }];
    });
    while (threads.length > 0) {
      threads = threads.filter(({ context, steps }) => {
        running = context;
        return !steps.next().done;
      });
    }
  }
  return new Map([...memories].map(([name, { whole }]) => [name, whole]));
}
