/** Random programs with nested control flow, which can be recorded or run directly with the host deciding. */
import { record, type Recorder } from '@lanewise/command-buffer';
import { i32 } from '@lanewise/core';
import type { Device, DeviceBuffer, Queue } from '@lanewise/runtime';
import { scattered } from './case.js';
import { add, countDown, mix, pick } from './everyday-kernels.js';

export const ARRAYS = 4;
export const ARRAY_LENGTH = 12;
/** Views start at multiples of this, so that any two of one length are identical or disjoint. */
const PART = 4;
const MAX_DEPTH = 3;

type Draw = (count: number) => number;

/** Elements of one array. */
interface Place {
  readonly array: number;
  readonly start: number;
  readonly length: number;
}

type Statement =
  | {
      readonly kind: 'mix' | 'add' | 'copy' | 'fill' | 'scratch';
      readonly k: number;
      readonly from: Place;
      readonly to: Place;
    }
  | { readonly kind: 'barrier'; readonly k: number }
  | {
      readonly kind: 'if' | 'case' | 'for' | 'while' | 'nest';
      readonly k: number;
      readonly from: Place;
      readonly bodies: readonly Program[];
    };

export type Program = readonly Statement[];
type Arrays = readonly DeviceBuffer<'i32'>[];

function drawer(seed: number): Draw {
  const draws = scattered(20_000, 0, 2 ** 20, seed);
  return (count) => draws.pop()! % count;
}

/** Programs of one `shapeSeed` have one structure. */
export function randomProgram(shapeSeed: number, valueSeed: number): Program {
  const [shape, value] = [drawer(shapeSeed), drawer(valueSeed)];
  const place = (length: number): Place => ({
    array: value(ARRAYS),
    start: length * value(ARRAY_LENGTH / length),
    length,
  });
  const statement = (depth: number): Statement => {
    const length = value(3) === 0 ? ARRAY_LENGTH : PART;
    const [k, from, to] = [value(1000), place(length), place(length)];
    const choice = shape(depth < MAX_DEPTH ? 14 : 9);
    if (choice < 5) return { kind: value(4) === 0 ? 'add' : 'mix', k, from, to };
    if (choice < 8) return { kind: (['copy', 'fill', 'scratch'] as const)[choice - 5]!, k, from, to };
    if (choice === 8) return { kind: 'barrier', k: shape(3) };
    const kind = (['if', 'case', 'for', 'while', 'nest'] as const)[choice - 9]!;
    const count = { if: 2, case: 1 + shape(4), for: 1, while: 2, nest: 1 }[kind];
    return { kind, k, from, bodies: Array.from({ length: count }, () => list(depth + 1, shape(4))) };
  };
  const list = (depth: number, length: number): Program => Array.from({ length }, () => statement(depth));
  return list(0, 10);
}

function viewOf(arrays: Arrays, { array, start, length }: Place): DeviceBuffer<'i32'> {
  return arrays[array]!.subarray(start, start + length);
}

function enqueue(queue: Queue, statement: Extract<Statement, { to: Place }>, arrays: Arrays): void {
  const { kind, k } = statement;
  using x = viewOf(arrays, statement.from);
  using out = viewOf(arrays, statement.to);
  const size = { threads: [out.length] };
  if (kind === 'mix') queue.launch(mix, { k, x, out }, size);
  else if (kind === 'add') queue.launch(add, { a: x, b: out, out }, size);
  else if (kind === 'copy') queue.copy(x, out);
  else if (kind === 'fill') queue.fill(out.subarray(1, 3), k);
  else {
    using scratch = queue.alloc(i32, x.length);
    queue.launch(mix, { k, x, out: scratch }, size);
    queue.launch(mix, { k, x: scratch, out }, size);
  }
}

/** A new word whose value the data decides. */
function decide(
  queue: Queue,
  { from }: Extract<Statement, { bodies: unknown }>,
  arrays: Arrays,
): DeviceBuffer<'i32'> {
  using x = viewOf(arrays, from);
  const out = queue.alloc(i32, 1);
  queue.launch(pick, { choices: 5, x, out }, { threads: [1] });
  return out;
}

function absorb(queue: Queue, word: DeviceBuffer<'i32'>, arrays: Arrays): void {
  queue.launch(mix, { k: 0, x: word, out: arrays[0]! }, { threads: [1] });
}

export function recordProgram(c: Recorder, program: Program, arrays: Arrays): void {
  for (const [i, statement] of program.entries()) {
    const scope = c.scope(i % 2 === 0 ? 'even' : 'odd');
    if (statement.kind === 'barrier') {
      scope.barrier([undefined, ['even', 'odd'], { from: 'even', to: 'odd' }][statement.k]);
    } else if ('to' in statement) enqueue(scope, statement, arrays);
    else {
      const { kind, k } = statement;
      const bodies = statement.bodies.map((body) => (inner: Recorder) => recordProgram(inner, body, arrays));
      using word = decide(c, statement, arrays);
      if (kind === 'if') scope.if(word, bodies[0]!, bodies[1]);
      else if (kind === 'case') scope.case(word, bodies);
      else if (kind === 'for')
        scope.for(k % 3, word, (inner) => [absorb(inner, word, arrays), bodies[0]!(inner)]);
      else if (kind === 'while') {
        const body = (inner: Recorder): void => {
          bodies[1]!(inner);
          inner.launch(countDown, { left: word }, { threads: [1] });
        };
        scope.while(word, body, { condition: bodies[0], maxIterations: k % 4 === 3 ? Infinity : k % 4 });
      } else {
        using nested = record(c.device, bodies[0]!, { mode: 'nested' });
        scope.nest(nested);
      }
      absorb(c, word, arrays);
    }
  }
}

export async function runProgram(device: Device, program: Program, arrays: Arrays): Promise<void> {
  for (const statement of program) {
    if (statement.kind === 'barrier') continue;
    if ('to' in statement) {
      enqueue(device, statement, arrays);
      continue;
    }
    const { kind, k, bodies } = statement;
    const run = (body: number): Promise<void> => runProgram(device, bodies[body] ?? bodies.at(-1)!, arrays);
    using word = decide(device, statement, arrays);
    const read = async (): Promise<number> => (await word.read())[0]!;
    if (kind === 'if') await run((await read()) === 0 ? 1 : 0);
    else if (kind === 'case') await run(await read());
    else if (kind === 'nest') await run(0);
    else if (kind === 'for') {
      for (let pass = 0; device.fill(word, pass), pass < k % 3; pass++) {
        absorb(device, word, arrays);
        await run(0);
      }
    } else {
      for (let pass = 0; await run(0), (k % 4 === 3 || pass < k % 4) && (await read()) !== 0; pass++) {
        await run(1);
        device.launch(countDown, { left: word }, { threads: [1] });
      }
    }
    absorb(device, word, arrays);
  }
}
