/** Run as a new process: prints what it costs to record a command buffer, and to update one. */
import {
  i32,
  input,
  kernel,
  output,
  record,
  type Builder,
  type CommandBuffer,
  type DeviceBuffer,
} from 'lanewise';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import { median } from '../statistics.js';
import type { Figure } from '../targets.js';

const UPDATED_COMMANDS = 10_000;
const FIELDS = 8;
const RUNS = 21;

const step = kernel(
  {
    name: 'recorded-step',
    args: { k: i32, a: input(i32), b: input(i32), out: output(i32) },
    workgroup: [64],
  },
  ({ k, a, b, out }, { globalId: { x } }) => {
    out[x] = a[x]! + b[x]! + k;
  },
);

type Fields = readonly DeviceBuffer<'i32'>[];

const device = await openSubject(JSON.parse(process.argv[2]!) as LanewiseSettings);
const newFields = (): Fields => Array.from({ length: FIELDS }, () => device.alloc(i32, 64));

/** Each launch has its own scalar and other buffers than the last, and waits for several earlier ones. */
function steps(count: number, fields: Fields, first: number): Builder {
  return (c) => {
    for (let i = 0; i < count; i++) {
      const [a, b, out] = [fields[(i + 1) % FIELDS]!, fields[(i + 5) % FIELDS]!, fields[i % FIELDS]!];
      c.launch(step, { k: first + i, a, b, out }, { threads: [64] });
    }
  };
}

async function checkRun(
  commands: CommandBuffer,
  count: number,
  fields: Fields,
  first: number,
): Promise<void> {
  for (const field of fields) device.fill(field, 0);
  commands.submit();
  const model = new Int32Array(FIELDS);
  for (let i = 0; i < count; i++)
    model[i % FIELDS] = model[(i + 1) % FIELDS]! + model[(i + 5) % FIELDS]! + first + i;
  if ((await fields[0]!.read()).some((value) => value !== model[0]))
    throw new Error('The replay gave a wrong result.');
}

function millisecondsOf(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

async function updateFigures(): Promise<Figure[]> {
  using commands = record(device, steps(UPDATED_COMMANDS, newFields(), 0));
  const [recordings, updates]: [number[], number[]] = [[], []];
  for (let run = 1; run <= RUNS; run++) {
    const fields = newFields();
    recordings.push(millisecondsOf(() => record(device, steps(UPDATED_COMMANDS, fields, run)).dispose()));
    updates.push(millisecondsOf(() => commands.update(steps(UPDATED_COMMANDS, fields, run))));
    await checkRun(commands, UPDATED_COMMANDS, fields, run);
  }
  return [
    { label: `recording ${UPDATED_COMMANDS} launches`, value: median(recordings), unit: 'ms' },
    { label: 'updating their buffers and scalars', value: median(updates), unit: 'ms' },
    { label: 'update over recording', value: median(updates) / median(recordings), unit: '×', atMost: 0.5 },
  ];
}

/** For each command, among 100,000 that are recorded as buffers of `count` and all kept. */
function costOf(count: number): { microseconds: number; bytes: number } {
  const fields = newFields();
  const samples = Array.from({ length: 5 }, () => {
    globalThis.gc!();
    const before = process.memoryUsage().heapUsed;
    const kept: CommandBuffer[] = [];
    const time = millisecondsOf(() => {
      while (kept.length * count < 100_000) kept.push(record(device, steps(count, fields, 0)));
    });
    globalThis.gc!();
    const bytes = process.memoryUsage().heapUsed - before;
    for (const commands of kept) commands.dispose();
    return { time, bytes };
  });
  return {
    microseconds: median(samples.map(({ time }) => time)) / 100,
    bytes: median(samples.map(({ bytes }) => bytes)) / 100_000,
  };
}

function growthFigures(): Figure[] {
  const [few, many] = [costOf(1000), costOf(100_000)];
  return [
    { label: 'time for each of 100,000 commands', value: many.microseconds, unit: 'µs' },
    {
      label: 'over that for each of 1,000',
      value: many.microseconds / few.microseconds,
      unit: '×',
      atMost: 1.5,
    },
    { label: 'memory for each of 100,000 commands', value: many.bytes, unit: 'bytes' },
    { label: 'over that for each of 1,000', value: many.bytes / few.bytes, unit: '×', atMost: 1.5 },
  ];
}

console.log(JSON.stringify([...(await updateFigures()), ...growthFigures()]));
await device.dispose();
