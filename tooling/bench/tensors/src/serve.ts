/** This side of the exchange that `../../src/peers/script.ts` describes. */
import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

export type Data = Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;

export interface Inputs {
  readonly number: (name: string) => number;
  /** Unsigned data arrives as signed, which both libraries handle best. */
  readonly data: (name: string) => Data;
}

type Outputs<Tensor> = Record<string, Tensor> | Promise<Record<string, Tensor>>;

/** Puts the data in the library's memory, and gives the part that is timed. */
export type Program<Tensor> = (inputs: Inputs) => () => Outputs<Tensor>;

export interface Library<Tensor> {
  readonly description: string;
  readonly programs: Readonly<Record<string, Program<Tensor>>>;
  /** Runs a step to its end. */
  complete(step: () => Outputs<Tensor>): Outputs<Tensor>;
  read(tensor: Tensor): Promise<ArrayBufferView>;
  free(tensor: Tensor): void;
  /** Frees what a program kept between its steps. */
  clear(): void;
}

interface Request {
  readonly workload: string;
  readonly numbers: Record<string, number>;
  readonly arrays: Record<string, { readonly path: string; readonly type: string }>;
  readonly results: Record<string, string>;
  readonly warmUps: number;
  readonly runs: number;
}

async function round<Tensor>(library: Library<Tensor>, request: Request): Promise<number[]> {
  const step = library.programs[request.workload]!({
    number: (name) => request.numbers[name]!,
    data(name) {
      const { path, type } = request.arrays[name]!;
      const { buffer } = new Uint8Array(readFileSync(path));
      return type === 'float32' ? new Float32Array(buffer) : new Int32Array(buffer);
    },
  });
  for (const [name, tensor] of Object.entries(await library.complete(step))) {
    const { buffer, byteOffset, byteLength } = await library.read(tensor);
    writeFileSync(request.results[name]!, new Uint8Array(buffer, byteOffset, byteLength));
    library.free(tensor);
  }
  const milliseconds: number[] = [];
  for (let i = 0; i < request.warmUps + request.runs; i++) {
    const start = performance.now();
    const outputs = await library.complete(step);
    milliseconds.push(performance.now() - start);
    for (const tensor of Object.values(outputs)) library.free(tensor);
  }
  library.clear();
  return milliseconds.slice(request.warmUps);
}

export async function serve<Tensor>(library: Library<Tensor>): Promise<never> {
  console.log(JSON.stringify({ description: library.description, workloads: Object.keys(library.programs) }));
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = await round(library, JSON.parse(line) as Request).then(
      (milliseconds) => ({ milliseconds }),
      (error) => ({ error: String(error) }),
    );
    console.log(JSON.stringify(reply));
  }
  // Neither library can end its workers.
  process.exit();
}
