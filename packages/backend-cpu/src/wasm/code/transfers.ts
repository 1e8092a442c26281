/** The kernels behind copies and fills. The engines' own bulk instructions are slow on shared memory. */
import { int, type Value } from '@lanewise/core/compiler';
import { PIECE_BYTES } from '../../commands/kinds.js';
import type { Place } from '../../machine/program.js';
import { WIDTH, type Host, type KernelCode } from '../kernel-abi.js';
import { ownModule } from './generate.js';

const PIECE_CYCLES = 200;
const BYTES_PER_PASS = 64;

/** `args` points to the command's words: the target, the number of bytes, and then what `addon/commands.h` lists. */
export function generateTransfer(kind: 'copy' | 'fill' | 'write', host: Host): KernelCode {
  const bytes = ownModule(host, (w, cellsAt) => {
    const args = w.input('arguments', 0, 'i32');
    const [target, words] = [w.input('buffer', 0, 'i32'), cellsAt(args, 'f64')];
    const size = cellsAt(args, 'i32').load('one', [{ base: args, offset: 2 }]);
    const source = kind === 'copy' ? w.input('buffer', 1, 'i32') : w.op('add', args, int(16));
    const pattern = words.load('splat', [words.fixed(2)], WIDTH);
    const at = (start: Value, done: Value, offset = 0): Place => ({
      base: w.exactly('add', 'i32', start, done),
      offset,
    });
    const [vectors, single] = [cellsAt(args, 'i32'), cellsAt(args, 'u8')];

    const begin = w.op('mul', w.input('start', 0, 'i32'), int(PIECE_BYTES));
    const most = w.op('mul', w.exactly('wrap', 'i32', w.input('count', 0, 'i64')), int(PIECE_BYTES));
    const end = w.op('add', begin, w.op('minU', most, w.op('sub', size, begin)));
    const walk = (start: Value, stop: Value, step: number, visit: (done: Value) => void): void =>
      void w.loop([start], ({ params: [done], exit }) => {
        exit(w.op('leU', stop, done!));
        visit(done!);
        return [w.op('add', done!, int(step))];
      });
    const tail = w.op('and', end, int(-BYTES_PER_PASS));
    walk(begin, tail, BYTES_PER_PASS, (done) => {
      for (let cell = 0; cell < BYTES_PER_PASS / 4; cell += WIDTH) {
        const vector = kind === 'fill' ? pattern : vectors.load('whole', [at(source, done, cell)], WIDTH);
        vectors.store('whole', at(target, done, cell), [vector]);
      }
    });
    walk(tail, end, 1, (done) => {
      const from = at(source, kind === 'fill' ? w.op('and', done, int(7)) : done);
      single.store('one', at(target, done), [single.load('one', [from])]);
    });
  });
  return { bytes, ...plainKernel(PIECE_CYCLES) };
}

/** All but the code, for a kernel of the engine's own. */
export function plainKernel(itemCycles: number): Omit<KernelCode, 'bytes'> {
  return {
    shape: {
      span: [1, 1, 1],
      axes: [0, 1, 2],
      workgroup: [1, 1, 1],
      itemCycles,
      atomics: { contends: false, keepsTotals: false },
      strays: false,
    },
    scratchBytes: 0,
    tables: new Uint8Array(0),
  };
}
