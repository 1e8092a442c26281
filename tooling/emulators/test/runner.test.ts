/** The runner is given small functions from an assembler, each with one planted fault. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, expect, test } from 'vitest';
import { MACHINES, type MachineName } from '../src/machines.js';
import { Runner } from '../src/runner.js';
import { NEEDS } from './needs.js';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-runner-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function assemble(name: MachineName, text: string): Uint8Array {
  const [prefix, syntax] = name === 'neon' ? ['aarch64-linux-gnu-', ''] : ['', '.intel_syntax noprefix'];
  const file = join(folder, 'code');
  execFileSync(`${prefix}as`, ['-o', file], { input: `${syntax}\n${text}\n` });
  execFileSync(`${prefix}objcopy`, ['-O', 'binary', '-j', '.text', file]);
  return readFileSync(file);
}

/** Each gets the address of 64 bytes, and may have a frame of four pages. */
const x86 = (first: string) => ({
  sound: `mov byte ptr [${first} + 63], 5; mov [rsp - 4096], eax; mov [rsp - 8192], eax; mov eax, 7; ret`,
  after: `mov al, [${first} + 64]`,
  before: `mov byte ptr [${first} - 1], 0; xor eax, eax; ret`,
  unprobed: 'mov [rsp - 12288], eax',
  deep: '1: push rax; jmp 1b',
  callersFrame: 'mov byte ptr [rsp + 40], 0; xor eax, eax; ret',
  register: 'xor ebx, ebx; xor eax, eax; ret',
  invalid: 'ud2',
  endless: '1: jmp 1b',
});

const TEXTS = {
  avx2: x86('rdi'),
  windows: { ...x86('rcx'), register: 'movlhps xmm15, xmm0; xor eax, eax; ret' },
  avx512: x86('rdi'),
  neon: {
    sound: 'mov w1, 5; strb w1, [x0, 63]; sub x1, sp, 4096; str w0, [x1]; mov w0, 7; ret',
    after: 'ldrb w0, [x0, 64]',
    before: 'sturb wzr, [x0, -1]; mov w0, 0; ret',
    unprobed: 'sub x1, sp, 12288; str w0, [x1]',
    deep: '1: str x0, [sp, -16]!; b 1b',
    callersFrame: 'strb wzr, [sp]; mov w0, 0; ret',
    register: 'mov x18, 0; mov w0, 0; ret',
    invalid: 'udf 0',
    endless: '1: b 1b',
  },
};

const COMPLAINTS = [
  ['after', /at byte 0x0 of the code .*, on byte 0x40 of the data/],
  ['before', /wrote to byte -0x1 of the data/],
  ['unprobed', /on byte -0x300[08] of the caller's frame/],
  ['deep', /on byte -0x5... of the caller's frame/],
  ['callersFrame', /wrote to its caller's frame/],
  ['register', /did not keep (rbx|vector register 15|x18)/],
  ['invalid', /(SIGILL|an invalid opcode) at byte 0x0 of the code/],
] as const;

for (const name of ['avx2', 'windows', 'avx512', 'neon'] as const) {
  describeWith(NEEDS[name], `the runner for ${name}`, () => {
    const runner = new Runner(MACHINES[name]);
    afterAll(() => runner.close());

    function run(text: string, patience = 60_000, data = new Uint8Array(64)): Promise<number> {
      return runner.run({ bytes: assemble(name, text), stackBytes: 4 * 4096 }, patience, (layout) => ({
        calls: [{ args: [layout.add('the data', 'data', data, 'end').address], orders: new Uint8Array(24) }],
        ordersAddress: layout.add('the orders', 'junk', 24, 'end').address,
      }));
    }

    async function expectToWork(): Promise<void> {
      const data = new Uint8Array(64);
      expect(await run(TEXTS[name].sound, undefined, data)).toBe(7);
      expect(data.indexOf(5)).toBe(63);
    }

    test.each(COMPLAINTS)('reports the fault "%s", and goes on', async (fault, complaint) => {
      await expect(run(TEXTS[name][fault])).rejects.toThrow(complaint);
      await expectToWork();
    });

    test('gives up on endless code, and starts again', async () => {
      await expect(run(TEXTS[name].endless, 100)).rejects.toThrow('did not return in 100 ms');
      await expectToWork();
    });
  });
}
