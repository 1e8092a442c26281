import { isBufferArgument } from '@lanewise/core/compiler';
import type { Device, DeviceBuffer, DeviceInfo, Mode } from '@lanewise/runtime';
import { describe, expect, test } from 'vitest';
import type { Answer, Case } from './cases/case.js';
import type { Subject } from './subject.js';
import { contentsOf, lacksType } from './suites/expectations.js';

/** Every buffer is a view at element 1, between values that no kernel may change. All types can hold them. */
const BEFORE = [101];
const AFTER = Array.from({ length: 19 }, (_, i) => 102 + i);

type Contents = ReadonlyMap<string, readonly number[]>;

async function launch(device: Device, { kernel, args, size }: Case, mode: Mode): Promise<Contents> {
  const stream = device.createStream();
  const wholes = new Map<string, DeviceBuffer>();
  const bound: Record<string, DeviceBuffer | number> = {};
  for (const [name, value] of Object.entries(args)) {
    const declared = kernel.args[name];
    if (isBufferArgument(declared) && typeof value !== 'number') {
      const whole = stream.upload([...BEFORE, ...value, ...AFTER], declared.type);
      wholes.set(name, whole);
      bound[name] = whole.subarray(BEFORE.length, BEFORE.length + value.length);
    } else bound[name] = value as number;
  }
  stream.launch(kernel, bound, { ...size, mode });
  await stream.sync();

  const contents = new Map<string, readonly number[]>();
  for (const [name, whole] of wholes) {
    const values = await contentsOf(whole);
    const outside = [...values.splice(0, BEFORE.length), ...values.splice(-AFTER.length)];
    expect(outside, `the elements on each side of ${name}`).toEqual([...BEFORE, ...AFTER]);
    contents.set(name, values);
  }
  return contents;
}

function agrees(found: number, expected: number, tolerance: number | undefined): boolean {
  if (Object.is(found, expected)) return true;
  if (tolerance === undefined || !Number.isFinite(expected)) return false;
  return Math.abs(found - expected) <= tolerance * Math.abs(expected);
}

/** The first few elements that are wrong, which says more than a comparison of long arrays. */
function faultsIn(contents: Contents, answer: Answer, info: DeviceInfo): string[] {
  const { buffer, start = 0, values, tolerance, anyOrder, ifLoose } = answer;
  const expected = typeof values === 'function' ? values(info) : values;
  const found = contents.get(buffer)!.slice(start, start + expected.length);
  if (anyOrder) found.sort((a, b) => a - b);
  const text = (value: number | undefined): string => (Object.is(value, -0) ? '-0' : String(value));
  return expected
    .flatMap((value, i) =>
      agrees(found[i]!, value, tolerance) || (info.looseFloats && ifLoose?.(found[i]!, i))
        ? []
        : `${buffer}[${start} + ${i}] is ${text(found[i])}, and should be ${text(value)}`,
    )
    .slice(0, 8);
}

/** Why the device cannot run the case, if its `info` says that it cannot. */
function obstacle({ kernel, needs = [] }: Case, info: DeviceInfo): string | undefined {
  const { features, limits } = info;
  const feature = needs.find((name) => !features[name]);
  if (feature) return `info.features.${feature} is false`;
  const buffers = Object.values(kernel.args).filter(isBufferArgument);
  const lacking = buffers.find(({ type }) => lacksType(info, type));
  if (lacking) return `info.types.${lacking.type.name} is 'none'`;
  const [x, y, z] = kernel.workgroup;
  const fits = kernel.workgroup.every((threads, axis) => threads <= limits.maxGroupSize[axis]!);
  if (!fits || x * y * z > limits.maxGroupThreads) return `info.limits allows no group of ${x} × ${y} × ${z}`;
  return undefined;
}

function defineTests(subject: Subject, item: Case, mode: Mode): void {
  const reported = item.mistake && subject.settings.mistakes === 'reported';
  let run: Promise<Contents> | undefined;
  for (const [name, answers] of Object.entries(item.tests)) {
    test(item.mistake ? `${name} is ${subject.settings.mistakes}` : name, async ({ skip }) => {
      const device = await subject.shared();
      const reason = obstacle(item, device.info);
      if (reason) skip(reason);
      run ??= launch(device, item, mode);
      if (reported) return expect(run).rejects.toMatchObject({ code: item.mistake });
      const contents = await run;
      expect([answers].flat().flatMap((answer) => faultsIn(contents, answer, device.info))).toEqual([]);
    });
  }
}

/** Defines each case's tests in each mode. They share one launch. */
export function testCases(subject: Subject, cases: readonly Case[]): void {
  for (const item of cases) if (item.mistake) defineTests(subject, item, 'checked');
  for (const mode of subject.settings.modes) {
    const sound = cases.filter(({ mistake, overflows }) => !mistake && (mode === 'checked' || !overflows));
    if (sound.length > 0) describe(mode, () => sound.forEach((item) => defineTests(subject, item, mode)));
  }
}
