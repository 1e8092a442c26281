/** Loading machine code, with kernels of two instructions. */
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { KINDS } from '../commands/kinds.js';
import { loadAddon, type Address, type KernelShape, type Machine } from './addon.js';

const addon = loadAddon();
const onLinux = process.platform === 'linux';
const onArm = process.arch === 'arm64';

const SHAPE: KernelShape = {
  span: [1, 1, 1],
  workgroup: [1, 1, 1],
  scratchBytes: 0,
  atomics: { contends: false, keepsTotals: false },
  itemCost: 1,
};

const armCode = (...instructions: number[]) => new Uint8Array(Uint32Array.from(instructions).buffer);
/** `return site`, which the pool reports as a failure. */
const returning = (site: number) =>
  onArm ? armCode(0x52800000 | (site << 5), 0xd65f03c0) : Uint8Array.of(0xb8, site, site >> 8, 0, 0, 0xc3);
const ENDLESS = onArm ? armCode(0x14000000) : Uint8Array.of(0xeb, 0xfe);

function start(): Machine {
  const machine = new addon.Machine(2, false);
  onTestFinished(() => machine.close());
  return machine;
}

async function siteOf(machine: Machine, kernel: Address): Promise<number | undefined> {
  const halves = Uint32Array.of(KINDS.launch, 5, kernel, kernel / 2 ** 32, 1, 0, 1, 0, 1, 0);
  const outcome = await machine.submit(0, halves, 5, false);
  machine.resume(0);
  return outcome?.site;
}

/** Such as `r-xp`, or `undefined` where nothing is mapped. */
function rightsAt(address: number): string | undefined {
  const ranges = readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) (\S+)/gm);
  return [...ranges].find(
    ([, from, to]) => Number(`0x${from}`) <= address && address < Number(`0x${to}`),
  )?.[3];
}

describe.runIf(onArm || process.arch === 'x64')('loaded code', () => {
  test('thousands of kernels each run their own', async () => {
    const machine = start();
    const sites = Array.from({ length: 5000 }, (_, index) => index + 1);
    const kernels = sites.map((site) => machine.loadCode(returning(site), SHAPE));
    const found = [];
    for (const kernel of kernels) found.push(await siteOf(machine, kernel));
    expect(found).toEqual(sites);
  });

  test('replaces what was unloaded from the same place', async () => {
    const machine = start();
    for (let site = 1; site <= 200; site++) {
      const kernel = machine.loadCode(returning(site), SHAPE);
      expect(await siteOf(machine, kernel)).toBe(site);
      machine.unload(kernel);
    }
  });

  test.runIf(onLinux)('cannot be written, and goes when it is unloaded', () => {
    const machine = start();
    const kernel = machine.loadCode(returning(1), SHAPE);
    const address = machine.addressOfCode(kernel);
    expect(rightsAt(address)).toBe('r-xp');
    machine.unload(kernel);
    expect(rightsAt(address)).not.toBe('r-xp');
  });

  test.runIf(onLinux)('goes once closing has got the worker out of it', async () => {
    const machine = start();
    const kernel = machine.loadCode(ENDLESS, SHAPE);
    const address = machine.addressOfCode(kernel);
    void siteOf(machine, kernel);
    await vi.waitUntil(() => machine.workers().some(({ tasks }) => tasks > 0), { timeout: 30_000 });
    machine.close();
    await vi.waitUntil(() => rightsAt(address) !== 'r-xp', { timeout: 30_000 });
  });
});

test.runIf(onLinux && process.arch === 'x64')("the instruction set follows Linux's flags", () => {
  const flags = /^flags.*/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))![0].split(' ');
  const has = (names: string) => names.split(' ').every((name) => flags.includes(name));
  const widest = has('avx512f avx512bw avx512cd avx512dq avx512vl') ? 'avx512' : 'avx2';
  expect(addon.instructionSet).toBe(has('avx2 fma bmi1 bmi2 abm popcnt f16c movbe') ? widest : undefined);
});
