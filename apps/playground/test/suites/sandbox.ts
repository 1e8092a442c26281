import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { IMPORTS, overEight, SQUARES, SQUARES_ROW } from '../programs.js';
import { PATIENCE, type Site } from '../site.js';

export function sandbox(site: Site) {
  async function workers() {
    const session = await site.browser.newBrowserCDPSession();
    const { targetInfos } = await session.send('Target.getTargets');
    await session.detach();
    return targetInfos.filter(({ type }) => type === 'worker').length;
  }

  test('the page is cross-origin isolated, and the CPU gets a worker for each core', async () => {
    const printed = await site.run(`${IMPORTS}console.log(device.info.computeUnits, crossOriginIsolated);`);
    expect(printed).toBe(await site.page.evaluate(() => `${navigator.hardwareConcurrency} true`));
  });

  // The two start their workers in different ways.
  test.each(['wasm', 'webgpu'])('a program on %s reaches no page, storage or server', async (engine) => {
    let connections = 0;
    const server = createServer((_, response) =>
      response.setHeader('Access-Control-Allow-Origin', '*').end(),
    );
    server.on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const attempts = [
      'document.title',
      'localStorage.length',
      'indexedDB.open("a")',
      'caches.keys()',
      'navigator.storage.getDirectory()',
      `fetch("http://${host}/")`,
      `fetch("${site.url}", { mode: "no-cors" })`,
      `importScripts("http://${host}/")`,
      `new Promise((onopen, onerror) => Object.assign(new WebSocket("ws://${host}/"), { onopen, onerror }))`,
    ];
    const lines = attempts.map(
      (attempt) => `try { await ${attempt}; console.log('reached'); } catch { console.log('refused'); }`,
    );
    const printed = await site.run(`console.log(origin);\n${lines.join('\n')}`, engine);
    expect(printed.split('\n')).toEqual(['null', ...attempts.map(() => 'refused')]);
    expect(connections).toBe(0);
  });

  test('Stop ends an endless kernel with all of its workers, and the next run works', async () => {
    const endless = overEight('while (y[x] >= 0) y[x] = (y[x] + 1) & 255;');
    await site.start(
      endless
        .replace('device.launch', 'await device.prepare(k);\n$&')
        .replace('await show', 'device.flush(); console.log("launched");\n$&'),
    );
    await site.page.locator('.console').getByText('launched').waitFor();
    expect(await workers()).toBeGreaterThan(1);
    await site.press('Stop');
    await site.reaches('stopped');
    await expect.poll(workers, PATIENCE).toBe(0);
    await site.run(SQUARES);
    expect(await site.rows('y')).toEqual([SQUARES_ROW]);
  });

  test('Stop ends an endless loop that prints, and a comparison', async () => {
    await site.start('for (let i = 0; ; i++) console.log(i);');
    await site.page.locator('.console').getByText('The output stops after 500 lines.').waitFor();
    await site.press('Compare all');
    await site.press('Stop');
    await site.reaches('stopped');
    expect((await site.rows('Comparison')).map(([, result]) => result)).toEqual(Array(4).fill('Stopped'));
  });
}
