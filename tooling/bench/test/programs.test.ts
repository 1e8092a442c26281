import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { WORKLOADS } from '../src/catalogue.js';
import { parseOptions } from '../src/options.js';
import { PROGRAMS } from '../src/programs/catalogue.js';
import { programsInC, programSubject } from '../src/programs/peers.js';
import { race } from '../src/race.js';
import { figureLine } from '../src/report.js';
import { programFigures } from '../src/targets.js';
import type { HostArray } from '../src/workload.js';

const scratch = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
const native = await programSubject({ engine: 'native', mode: 'checked' });
const wasm = await programSubject({ engine: 'wasm', mode: 'checked' });
const c = programsInC({ engine: 'native', mode: 'checked', threads: 2 }, scratch);
afterAll(async () => {
  await native.close!();
  await wasm.close!();
  rmSync(scratch, { recursive: true });
});

const programs = PROGRAMS.map((program) => [program.kernel.name, program] as const);

test.each(programs)('%s gives its plain answer on native, on wasm and in C', async (_, program) => {
  for (const peer of [native, wasm, c]) {
    const { faults, milliseconds } = await race(program, 'small', [peer], 1);
    expect(faults, peer.description).toEqual({});
    expect(milliseconds).toHaveProperty(peer.name);
  }
});

test.each(programs)('each check of %s refuses an output that was never written', (_, program) => {
  const { args, expected } = program.problem('small');
  expect(expected).not.toEqual({});
  for (const [name, check] of Object.entries(expected))
    expect(check(args[name] as HostArray), name).toBeDefined();
});

test('every C file belongs to a program, and no program has the name of a kernel', () => {
  const names = programs.map(([name]) => name);
  const files = readdirSync(new URL('../programs', import.meta.url)).filter((file) => file.endsWith('.c'));
  expect(files.toSorted()).toEqual(names.map((name) => `${name}.c`).toSorted());
  expect(WORKLOADS.filter(({ kernel }) => names.includes(kernel.name))).toEqual([]);
});

test('programs run first on the CPU, and alone when only programs are named', () => {
  expect(parseOptions([]).sets[0]).toBe('programs');
  expect(parseOptions(['--backend', 'cuda']).sets).not.toContain('programs');
  expect(parseOptions(['--workload', 'srad,pagerank']).sets).toEqual(['programs']);
});

test('the figures are the geometric mean, the median and the worst of the programs that ran', () => {
  const results = Object.entries({ a: 4, b: 0.5, c: 0.25, failed: undefined }).map(([name, c]) => ({
    name,
    milliseconds: { lanewise: 0.5, c },
    faults: {},
    launches: 1,
  }));
  expect(programFigures(results, 'native').map((figure) => figureLine(figure).replace(/ +/g, ' '))).toEqual([
    'geometric mean of 3 programs against c 1.59 × target ≥ 1.3: met',
    'median against c 1.00 ×',
    'worst against c, c 0.50 × target ≥ 0.6: MISSED',
  ]);
});
