import { f32, helper, input, kernel, output, u32, type KernelArgs, type NumberType } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks } from './call-checks.js';
import { bindHook, checkedHook, NO_HOOK, type Epilogue, type Hook } from './fusion.js';
import { memoized } from './memoized.js';

export interface RandomOptions<Args extends KernelArgs = KernelArgs> {
  /** From 0 to 2⁵³ − 1. */
  readonly seed: number;
  /** Numbers the draws of one seed, from 0 to 2³² − 1. Each is independent of the others. The default is 0. */
  readonly counter?: number | undefined;
  /** Its first element is added to `counter` when the work runs, so that a recording can draw afresh. */
  readonly counterBuffer?: DeviceBuffer<'u32'> | undefined;
  readonly epilogue?: Epilogue<Args> | undefined;
}

const ROTATIONS = [
  [13, 15, 26, 6],
  [17, 29, 16, 24],
];
const KEY_PARITY = 0x1bd11bda;

/** Threefry-2x32 with 20 rounds. It needs no wide multiplication, which vector units and WGSL lack. */
const threefry = helper(
  { uses: { ROTATIONS, KEY_PARITY } },
  ({ ROTATIONS, KEY_PARITY }, key0: number, key1: number, word0: number, word1: number): [number, number] => {
    const keys = [key0 | 0, key1 | 0, key0 ^ key1 ^ KEY_PARITY];
    let a = (word0 + key0) | 0;
    let b = (word1 + key1) | 0;
    for (const step of [1, 2, 3, 4, 5]) {
      for (const bits of ROTATIONS[(step - 1) % 2]!) {
        a = (a + b) | 0;
        b = ((b << bits) | (b >>> (32 - bits))) ^ a;
      }
      a = (a + keys[step % 3]!) | 0;
      b = (b + keys[(step + 1) % 3]! + step) | 0;
    }
    return [a >>> 0, b >>> 0];
  },
);

/** Each turns two words into two results. */
const DISTRIBUTIONS = {
  randomBits: (a: number, b: number): number[] => [a, b],
  randomUniform: helper({}, ({ f32 }, a: number, b: number) => [
    f32(a >>> 8) * 2 ** -24,
    f32(b >>> 8) * 2 ** -24,
  ]),
  randomNormal: helper({}, ({ f32 }, a: number, b: number) => {
    const radius = Math.sqrt(Math.abs(2 * Math.log(f32((a >>> 8) + 1) * 2 ** -24)));
    const angle = (f32(b >>> 8) * 2 ** -24 - 0.5) * (2 * Math.PI);
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  }),
};

type Distribution = keyof typeof DISTRIBUTIONS;

const drawKernel = memoized((name: Distribution, type: NumberType, advance: Hook, epilogue: Hook) =>
  kernel(
    {
      name,
      args: { ...advance.args, ...epilogue.args, key0: u32, key1: u32, counter: u32, out: output(type) },
      workgroup: [256],
      uses: { threefry, distribute: DISTRIBUTIONS[name], advance: advance.call, finish: epilogue.call },
    },
    (args, { globalId, threefry, distribute, advance, finish }) => {
      const { key0, key1, counter, out } = args;
      const [first, second] = distribute(...threefry(key0, key1, globalId.x, advance(args, counter)));
      const index = 2 * globalId.x;
      out[index] = finish(args, first!, index);
      if (index + 1 < out.length) out[index + 1] = finish(args, second!, index + 1);
    },
  ),
);

const addStored = (counter: number, { stored }: { readonly stored: ArrayLike<number> }): number =>
  (counter + stored[0]!) >>> 0;

function draw<Args extends KernelArgs>(
  name: Distribution,
  type: NumberType,
  queue: Queue,
  out: DeviceBuffer,
  options: RandomOptions<Args>,
): void {
  const checks = new CallChecks(name, queue, options, ['seed', 'counter', 'counterBuffer', 'epilogue']);
  const seed = checks.count('seed', options.seed, Number.MAX_SAFE_INTEGER);
  const counter = checks.count('counter', options.counter ?? 0, 2 ** 32 - 1);
  const epilogue = checkedHook(checks, 'epilogue', options.epilogue);
  checks.buffer('out', out, options.epilogue ? undefined : [type.name]);
  const stored = options.counterBuffer;
  if (stored !== undefined) {
    checks.buffer('counterBuffer', stored, ['u32']);
    checks.apart('out', out, [stored]);
    if (stored.length === 0) throw checks.error('counterBuffer is empty, and must hold the counter.');
  }
  const advance = stored
    ? bindHook('counter', { apply: addStored, args: { stored: input(u32) }, values: { stored } })
    : NO_HOOK;
  queue.launch(
    drawKernel(name, out.type, advance.hook, epilogue.hook),
    {
      ...advance.values,
      ...epilogue.values,
      key0: seed % 2 ** 32,
      key1: Math.floor(seed / 2 ** 32),
      counter,
      out,
    },
    { threads: [Math.ceil(out.length / 2)] },
  );
}

/** Fills a u32 buffer with random bits, which are the same on every backend. */
export function randomBits<Args extends KernelArgs>(
  queue: Queue,
  out: DeviceBuffer,
  options: RandomOptions<Args>,
): void {
  draw('randomBits', u32, queue, out, options);
}

/** Fills an f32 buffer with multiples of 2⁻²⁴ from 0 to just below 1, which are the same on every backend. */
export function randomUniform<Args extends KernelArgs>(
  queue: Queue,
  out: DeviceBuffer,
  options: RandomOptions<Args>,
): void {
  draw('randomUniform', f32, queue, out, options);
}

/** Fills an f32 buffer from the standard normal distribution. Backends differ only by rounding. */
export function randomNormal<Args extends KernelArgs>(
  queue: Queue,
  out: DeviceBuffer,
  options: RandomOptions<Args>,
): void {
  draw('randomNormal', f32, queue, out, options);
}
