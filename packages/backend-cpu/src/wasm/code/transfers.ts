/** The kernels behind copies and fills. The engines' own bulk instructions are slow on shared memory. */
import { finish } from '@lanewise/core/stepwise';
import { PIECE_BYTES, type KernelCode, type Target } from '../kernel-abi.js';
import { assemble } from './assemble.js';
import type { Node, Place } from './builder.js';
import { newEntry } from './entry-point.js';
import { integerExtreme } from './scalar-ops.js';

const PIECE_CYCLES = 200;
const BYTES_PER_PASS = 64;

/** `args` points to the command's words: the target, the number of bytes, and then what `addon/commands.h` lists. */
export function generateTransfer(kind: 'copy' | 'fill' | 'write', { memory }: Target): KernelCode {
  const { code, parameters } = newEntry();
  const { args, first, count } = parameters;
  const at = (base: Node, bytes: Node, offset = 0): Place => ({
    base: code.op('i32.add', base, bytes),
    offset,
  });
  const word = (index: number): Node => code.load('i32.load', { base: args, offset: 8 * index });
  const [target, bytes] = [word(0), word(1)];
  const source = kind === 'copy' ? word(2) : code.op('i32.add', args, code.int(16));
  const pattern = code.load('v128.load64_splat', { base: args, offset: 16 });

  const begin = code.op('i32.mul', first, code.int(PIECE_BYTES));
  const most = code.op('i32.mul', count, code.int(PIECE_BYTES));
  const length = integerExtreme(code, 'minU', most, code.op('i32.sub', bytes, begin));
  const tail = code.op('i32.add', begin, code.op('i32.and', length, code.int(-BYTES_PER_PASS)));
  code.count(begin, tail, BYTES_PER_PASS, (done) => {
    for (let offset = 0; offset < BYTES_PER_PASS; offset += 16) {
      const vector = kind === 'fill' ? pattern : code.load('v128.load', at(source, done, offset));
      code.store('v128.store', at(target, done, offset), vector);
    }
  });
  code.count(tail, code.op('i32.add', begin, length), 1, (done) => {
    const from = kind === 'fill' ? code.op('i32.and', done, code.int(7)) : done;
    code.store('i32.store8', at(target, done), code.load('i32.load8_u', at(source, from)));
  });
  return {
    bytes: finish(assemble(code, { memory })),
    shape: { span: [1, 1, 1], axes: [0, 1, 2], workgroup: [1, 1, 1], itemCycles: PIECE_CYCLES },
    scratchBytes: 0,
    tables: new Uint8Array(0),
  };
}
