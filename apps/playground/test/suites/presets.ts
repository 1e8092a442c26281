import { expect, test } from 'vitest';
import { PATIENCE, presetText, type Site } from '../site.js';

export function presets(site: Site) {
  const choose = (name: string) => site.page.getByLabel('Example').selectOption(name);

  test('the fractal runs when it is chosen, and moves until Stop', async () => {
    await choose('Fractal');
    expect(await site.reaches('animating', 'failed')).toContain('Animating on CPU (wasm)');
    const first = await site.pixels('Julia set');
    await expect.poll(async () => first.equals(await site.pixels('Julia set')), PATIENCE).toBe(false);
    await site.press('Stop');
    expect(await site.reaches('stopped')).toBe('Stopped.');
  });

  test('the editor highlights TypeScript', async () => {
    const colourOf = (text: string) =>
      site.page
        .locator('#editor .cm-line span')
        .getByText(text, { exact: true })
        .first()
        .evaluate((span) => getComputedStyle(span).color);
    const colours = await Promise.all(['import', 'number', '640', "'lanewise'"].map(colourOf));
    expect(new Set(colours).size).toBe(4);
  });

  test('an edited fractal on WebGPU is the Julia set of complex arithmetic', async () => {
    await site.run(
      presetText('fractal').replace('colour(shade)', 'n | (255 << 24)').replace('frame / 400', '0'),
      'webgpu',
    );
    expect(await site.reaches('animating')).toContain('WebGPU');
    await site.press('Stop');
    const pixels = await site.pixels('Julia set');
    let wrong = 0;
    for (let at = 0; at < 640 * 400; at++) {
      let z = { re: ((at % 640) - 320) * (3.3 / 640), im: (Math.floor(at / 640) - 200) * (3.3 / 640) };
      let steps = 0;
      for (; steps < 96 && z.re ** 2 + z.im ** 2 < 256; steps++)
        z = {
          re: z.re ** 2 - z.im ** 2 + 0.79 * Math.cos(2.93),
          im: 2 * z.re * z.im + 0.79 * Math.sin(2.93),
        };
      if (pixels[4 * at] !== steps) wrong++;
    }
    expect(wrong).toBeLessThan(256);
  });

  const drawPicture = (width: number, height: number) =>
    site.page.evaluate(
      ([width, height]) => {
        const canvas = Object.assign(document.createElement('canvas'), { width, height });
        const context = canvas.getContext('2d')!;
        context.fillRect(0, 0, width, height);
        context.fillStyle = 'rgb(0 50 0)';
        context.fillRect(4, 0, width, height);
        return canvas.toDataURL().split(',')[1]!;
      },
      [width, height] as const,
    );

  test('a dropped picture opens edge detection, which finds its edge', async () => {
    await site.page.getByLabel('Run on').evaluate((menu: HTMLSelectElement) => (menu.value = 'wasm'));
    await site.drop('step.png', await drawPicture(8, 3));
    await site.reaches('finished');
    const step = Math.floor(4 * 0.587 * 50);
    const row = [0, 0, 0, step, step, 0, 0, 0].flatMap((level) => [level, level, level, 255]);
    expect([...(await site.pixels('Edges'))]).toEqual([...row, ...row, ...row]);
  });

  test('a file that is no picture, or is huge, gets a message and loses nothing', async () => {
    const [code, edges] = [await site.code(), await site.pixels('Edges')];
    await site.drop('notes.txt', btoa('some words'));
    await site.notice('"notes.txt" was not used. It is not a picture');
    await site.drop('film.png', 40 * 2 ** 20);
    await site.notice('It has 40 MiB, and the limit is 32 MiB');
    await site.page.locator('#picture').setInputFiles({
      name: 'map.svg',
      mimeType: 'image/svg+xml',
      buffer: Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="30000" height="20000"/>'),
    });
    await site.notice('30000 × 20000 pixels, and the limit is');
    expect([await site.code(), await site.pixels('Edges')]).toEqual([code, edges]);
  });

  test('a large picture is scaled down', async () => {
    await site.drop('wide.png', await drawPicture(4096, 16));
    await site.page.getByText('1024 × 4').first().waitFor();
    await site.reaches('finished');
    expect(await site.pixels('Edges')).toHaveLength(4 * 1024 * 4);
  });

  test("a step of n-body follows Newton's law, and draws the stars where they are", async () => {
    const printed = await site.run(
      `${presetText('n-body')}
      await show.table('kick', (await velocity.read()).slice(0, 8).map((v, i) => v - velocities[i]));
      await show.points('start', positions.slice(-2), { range: 2 });
      console.log(positions.slice(-2).join());`,
    );
    await site.press('Stop');
    const stars = Array.from({ length: 2048 }, (_, i) => {
      const [side, radius] = [i % 2 ? 1 : -1, 0.45 * ((i + 1) / 2048) ** 0.75];
      return [
        0.8 * side + radius * Math.cos(i * 1.19998),
        0.2 * side + radius * Math.sin(i * 1.19998),
      ] as const;
    });
    const pull = (on: readonly number[], axis: number) =>
      stars.reduce(
        (sum, star) =>
          sum +
          (star[axis]! - on[axis]!) / ((star[0] - on[0]!) ** 2 + (star[1] - on[1]!) ** 2 + 0.004) ** 1.5,
        0,
      );
    const kicks = stars
      .slice(0, 4)
      .flatMap((star) => [0, 1].map((axis) => (pull(star, axis) * 0.006) / 2048));
    expect((await site.rows('kick'))[0]!.slice(1).map(Number)).toEqual(
      kicks.map((kick) => expect.closeTo(kick, 4)),
    );
    const [x, y] = printed.split(',').map(Number);
    const blueAt = (pixels: Buffer, x: number, y: number) =>
      pixels[4 * (Math.floor(400 - 200 * y) * 800 + Math.floor(400 + 200 * x)) + 2];
    const drawn = await site.pixels('start');
    expect(blueAt(drawn, x!, y!)).toBeGreaterThan(200);
    expect(blueAt(drawn, x!, -y!)).toBeLessThan(50);
  });

  test('tiled matmul gives the product', async () => {
    await choose('Tiled matmul');
    await site.reaches('finished');
    const rows = await site.rows('The entries of C');
    expect(rows).toHaveLength(64);
    for (const [row, cells] of rows.entries()) {
      for (const [column, cell] of cells.slice(1).entries()) {
        let sum = 0;
        for (let k = 0; k < 192; k++)
          sum += (Math.sin((row * k) / 700) * Math.cos((k * column) / 500)) / (1 + k / 16);
        expect(Math.abs(Number(cell) - sum)).toBeLessThan(0.006);
      }
    }
    expect(await site.pixels('C = A × B')).toHaveLength(4 * 192 * 192);
  });

  test("the solver's answer is harmonic, and its loop is one submit", async () => {
    const printed = await site.run(
      `${presetText('solver')}\nawait show.table('u', u.subarray(20 * N + 24), { columns: N });`,
    );
    const u = (await site.rows('u')).map((cells) => cells.slice(1).map(Number));
    for (let y = 1; y < 30; y++) {
      expect(u[y]![8]).toBe(1);
      for (const x of [1, 4, 7, 9, 14])
        expect((u[y - 1]![x]! + u[y + 1]![x]! + u[y]![x - 1]! + u[y]![x + 1]!) / 4).toBeCloseTo(u[y]![x]!, 3);
    }
    const passes = Number(/^Converged after (\d+) passes/.exec(printed)?.[1]);
    const path = await site.page.locator('.chart .line').getAttribute('d');
    expect(path!.split('L')).toHaveLength(passes);
    expect(path).toMatch(/L1\.0000 1\.0000h0$/);
    await site.tab('Timeline');
    expect((await site.rows('Timeline')).map(([name, runs]) => `${name} ${runs}`)).toContain('solve 1');
    await site.tab('Result');
  });

  test('edits survive a change of example, do not run unasked, and can be taken back', async () => {
    await choose('Solver');
    await site.type('// mine');
    await choose('N-body');
    await choose('Solver');
    expect([await site.code(), await site.reaches('idle')]).toEqual(['// mine', 'Ready.']);
    await site.press('Restore the original');
    expect(await site.code()).toContain('red-black');
    await site.page.keyboard.press('ControlOrMeta+Z');
    expect(await site.code()).toBe('// mine');
  });
}
