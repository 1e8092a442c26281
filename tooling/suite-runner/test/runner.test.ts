import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Runner } from '../src/runner.js';

test('tests pass, fail, skip and time out, and hooks run in their place', async () => {
  const runner = new Runner();
  const log: string[] = [];
  runner.describe('outer', { timeout: 20 }, () => {
    runner.afterAll(() => log.push('after all'));
    runner.test('passes', () => runner.onTestFinished(() => log.push('finished')));
    runner.describe('inner', () => {
      runner.test.each([
        [1, 'a'],
        [2, 'b'],
      ])('%i and %s', (...values) => log.push(values.join()));
      runner.afterEach(() => log.push('each'));
      runner.test('skips', ({ skip }) => skip('no f64'));
    });
    runner.test('rejects', () => Promise.reject(new RangeError('too far', { cause: new Error('why') })));
    runner.test('hangs', () => new Promise(() => {}));
    runner.test('leaves a mess', () => runner.onTestFinished(() => Promise.reject(new Error('mess'))));
    runner.test('is left out', () => log.push('never'));
  });
  runner.afterAll(() => Promise.reject(new Error('late')));

  const outcomes = await runner.runTests({ only: (name) => !name.endsWith('left out') });
  expect(outcomes.map(({ name, status, message }) => [name, status, message])).toEqual([
    ['outer > passes', 'passed', undefined],
    ['outer > inner > 1 and a', 'passed', undefined],
    ['outer > inner > 2 and b', 'passed', undefined],
    ['outer > inner > skips', 'skipped', 'no f64'],
    ['outer > rejects', 'failed', 'RangeError: too far (Error: why)'],
    ['outer > hangs', 'failed', 'Error: It did not end within 20 ms.'],
    ['outer > leaves a mess', 'failed', 'Error: mess'],
    ['afterAll', 'failed', 'Error: late'],
  ]);
  expect(log).toEqual(['finished', '1,a', 'each', '2,b', 'each', 'each', 'after all']);
});

test('a list names the tests by the places that a run gives them, and slowness lengthens their limits', async () => {
  const runner = new Runner();
  runner.describe('first', () => runner.afterAll(() => {}));
  runner.test('hangs', () => new Promise(() => {}), 5);
  expect(runner.listTests()).toEqual([{ index: 1, name: 'hangs' }]);
  expect(await runner.runTests({ slowness: 3 })).toMatchObject([
    { index: 1, message: 'Error: It did not end within 15 ms.' },
  ]);
});

test('the matchers accept and refuse outside vitest', () => {
  const program = `
    import { expect, runTests, test } from ${JSON.stringify(new URL('../src/index.ts', import.meta.url))};
    const like = (text) => expect.objectContaining({ code: 'a', message: expect.stringContaining(text) });
    const error = Object.assign(new Error('one two'), { code: 'a' });
    for (const right of [true, false]) {
      const word = right ? 'two' : 'six';
      test('', () => expect([0]).toEqual([right ? 0 : -0]));
      test('', () => expect(new Uint8Array([1])).toEqual(new Uint8Array([right ? 1 : 2])));
      test('', () => expect(() => { throw error; }).toThrow(like(word)));
      test('', () => expect(Promise.reject(error)).rejects.toEqual(like(word)));
      test('', () => expect(right ? Promise.reject(error) : Promise.resolve(error)).rejects.toMatchObject({ code: 'a' }));
    }
    console.log((await runTests()).map(({ status }) => status).join());`;
  const printed = execFileSync(process.execPath, ['--import=tsx', '--input-type=module', '-e', program]);
  expect(String(printed).trim().split(',')).toEqual([...Array(5).fill('passed'), ...Array(5).fill('failed')]);
});
