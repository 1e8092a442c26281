import { expect, test } from 'vitest';
import { IMPORTS, SQUARES, SQUARES_ROW } from '../programs.js';
import type { Site } from '../site.js';

/** JavaScript reads `undefined` past the end of an array, where a kernel reads 0 and the check engine objects. */
const PAST_THE_END = `${IMPORTS}
const next = kernel({ args: { x: input(f32), y: output(f32) } }, ({ x, y }, { globalId }) => {
  y[globalId.x] = x[globalId.x + 1];
});
const y = device.alloc(f32, 3);
device.launch(next, { x: device.upload([1, 2, 3], f32), y }, { threads: [3] });
await show.plot('y', y);`;

export function phone(site: Site) {
  const focused = () =>
    site.page.evaluate(() => document.activeElement!.ariaLabel ?? document.activeElement!.id);
  const width = () => site.page.evaluate(() => document.documentElement.scrollWidth);

  test('the first visit draws one still frame on the CPU, and WebGPU cannot be chosen', async () => {
    await site.follow('');
    expect(await site.reaches('stopped', 'failed')).toContain('less motion');
    expect(new Set(await site.pixels('Julia set')).size).toBeGreaterThan(200);
    expect(await site.page.getByLabel('Run on').inputValue()).toBe('wasm');
    expect(await site.page.locator('option[value=webgpu]').isDisabled()).toBe(true);
    expect((await site.page.locator('canvas').boundingBox())!.width).toBeGreaterThan(280);
  });

  test('the keyboard reaches every control, runs, stops and changes tabs', async () => {
    const { keyboard } = site.page;
    await site.type(SQUARES);
    await keyboard.press('ControlOrMeta+Enter');
    await site.reaches('finished');
    expect([await site.rows('y'), await site.code()]).toEqual([[SQUARES_ROW], SQUARES]);

    await site.page.locator('#preset').focus();
    const stops = [];
    for (let count = 0; count < 9; count++) {
      await keyboard.press('Tab');
      stops.push(await focused());
    }
    expect(stops.join()).toBe(
      'engine,run,stop,compare,share,reset,choose-picture,Program, in TypeScript,tab-Result',
    );
    const visited = [];
    for (let count = 0; count < 9; count++) {
      await keyboard.press('ArrowRight');
      visited.push((await site.page.getByRole('tabpanel').getAttribute('id'))!.slice('panel-'.length));
      expect(await width()).toBe(360);
    }
    expect(visited.join()).toBe('IR,WGSL,CUDA,C,Graph,Timeline,Memory,Compare,Result');

    await site.type('await new Promise(() => {});');
    await site.page.locator('#run').press('Enter');
    await site.reaches('running');
    await keyboard.press('Escape');
    expect(await site.reaches('stopped')).toBe('Stopped.');
  });

  test('a comparison goes on without WebGPU, and says what differs and what failed', async () => {
    await site.type(PAST_THE_END);
    await site.press('Compare all');
    await site.reaches('finished');
    expect((await site.rows('Comparison')).map(([, result]) => result)).toEqual([
      'Reference',
      'Differs|y: 1 of 3 values are off',
      'Not in this browser',
      expect.stringMatching(/^Failed\|Out of bounds/),
    ]);
    expect(await site.page.locator('#problem').textContent()).toContain('Line 6, column 19');
    expect((await site.page.locator('#problem').boundingBox())!.y).toBeLessThan(700);
    expect(await width()).toBe(360);
  });
}
