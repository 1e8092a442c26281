/** The child's script. After a change to it or to what it imports, run `npm run worker-text` in this package. */
import { BatchEncoder, type LoadedKernel } from '../../commands/batch-encoder.js';
import type { Addon, Address, Machine } from '../addon.js';
import { ADDON_VARIABLE, DEADLINE_SECONDS, READY, type Report, type Task } from './messages.js';

function say(line: string): Promise<unknown> {
  return new Promise((written) => process.stdout.write(`${line}\n`, written));
}

async function readTask(): Promise<Task> {
  let text = '';
  for await (const piece of process.stdin.setEncoding('utf8')) text += piece as string;
  return JSON.parse(text) as Task;
}

async function launch(machine: Machine, address: Address, task: Task, isHere: boolean): Promise<number[][]> {
  const buffers = task.buffers.map(({ bytes, length }) => {
    const memory = machine.allocate(bytes.length)!;
    machine.write(memory, 0, Uint8Array.from(bytes));
    return { memory, offset: 0, bytes: bytes.length, length };
  });
  const encoder = new BatchEncoder();
  // With no scalars, the encoder reads nothing else of a program.
  const program = { address } as LoadedKernel;
  encoder.append({ kind: 'launch', program, buffers, scalars: [], threads: [task.threads, 1, 1] });
  if (isHere) machine.runHere!(encoder.encoded, encoder.words);
  else if (await machine.submit(0, encoder.encoded, encoder.words, false))
    throw new Error('the kernel reported a failure');
  return buffers.map(({ memory, bytes }) => {
    const contents = new Uint8Array(bytes);
    machine.read(memory, 0, contents);
    return [...contents];
  });
}

async function run(machine: Machine, task: Task): Promise<Report> {
  const address = machine.loadCode(Uint8Array.from(task.code), task.shape);
  return { runs: [await launch(machine, address, task, false), await launch(machine, address, task, true)] };
}

async function main(): Promise<void> {
  const addon = { exports: {} as Addon };
  process.dlopen(addon, process.env[ADDON_VARIABLE]!);
  const machine = new addon.exports.Machine(2, false);
  await say(READY);
  const task = await readTask();
  const late = new Promise<Report>((resolve) => {
    const error = `the kernel did not end in ${DEADLINE_SECONDS} s`;
    setTimeout(() => resolve({ error }), DEADLINE_SECONDS * 1000);
  });
  const ran = run(machine, task).catch((error: Error) => ({ error: error.message }));
  await say(JSON.stringify(await Promise.race([ran, late])));
  process.exit(0);
}

void main();
