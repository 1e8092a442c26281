import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { droppedSteps } from '../src/dropped-steps.js';
import { ROOT } from '../src/workspace.js';

test('no source drops steps', () => {
  expect(droppedSteps(join(ROOT, 'tsconfig.json'))).toEqual([]);
});

test('steps are found behind an alias, a union and a generic, and not once they are taken', () => {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-steps-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'tsconfig.json'), '{ "compilerOptions": { "target": "es2023", "types": [] } }');
  writeFileSync(
    join(folder, 'main.ts'),
    `type Steps = Generator<void, void, void>;
    declare const steps: () => Steps, work: () => number | Steps, within: <T>(run: () => T) => T;
    function* main() { steps(); if (steps) work(); within(steps); yield* steps(); within(() => 1); }`,
  );
  const found = droppedSteps(join(folder, 'tsconfig.json')).map((fault) => fault.split(': ')[1]);
  expect(found).toEqual(['steps()', 'work()', 'within(steps)']);
});
