import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { IMPORTS, overEight } from '../programs.js';
import type { Site } from '../site.js';

const BODY = '({ x, y }, { globalId }) => { y[globalId.x] = 3 * x[globalId.x]; }';
const PROGRAM = `${IMPORTS}
const args = { x: input(f32), y: output(f32) };
const first = kernel({ name: 'first', args }, ({ y }) => { y[0] = 1; });
const triple = kernel({ name: 'triple', args }, ${BODY});
const [a, b, c] = [1024, 1024, 4096].map((length) => device.alloc(f32, length));
c.dispose();
device.launch(first, { x: b, y: a }, { threads: [1] });
for (const _ of [1, 2]) device.launch(triple, { x: a, y: b }, { threads: [1024] });
await device.dispose();`;

/** In a process of its own, where no transpiler lays the kernel out anew. */
function emitInNode() {
  const program = `import { emit, f32, input, kernel, output } from 'lanewise';
    const triple = kernel({ name: 'triple', args: { x: input(f32), y: output(f32) } }, ${BODY});
    console.log(JSON.stringify(Object.fromEntries(['ir', 'wgsl', 'cuda', 'c'].map((target) => [target, emit(triple, target)]))));`;
  const options = { cwd: import.meta.dirname, encoding: 'utf8' } as const;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', program], options));
}

export function views(site: Site) {
  async function graph() {
    const image = (await site.tab('Graph')).locator('img').first();
    return image.evaluate(async (image: HTMLImageElement) => {
      await image.decode();
      const svg = new DOMParser().parseFromString(
        decodeURIComponent(image.src.split(',')[1]!),
        'image/svg+xml',
      );
      const texts = (selector: string) =>
        Array.from(svg.querySelectorAll(selector), (node) => node.textContent);
      return { nodes: texts('.node text'), edges: texts('.edge title'), active: texts('script, a, img') };
    });
  }

  test('four tabs show the code that emit gives in Node, for the chosen kernel', async () => {
    await site.run(PROGRAM, 'check');
    await (await site.tab('IR')).getByLabel('Kernel').selectOption('triple');
    const emitted = emitInNode();
    for (const [tab, target] of [
      ['IR', 'ir'],
      ['WGSL', 'wgsl'],
      ['CUDA', 'cuda'],
      ['C', 'c'],
    ] as const) {
      // The view draws only the lines in sight, and a copy has them all.
      const content = (await site.tab(tab)).locator('.cm-content');
      const copyAll = async () => {
        await content.focus();
        await site.page.keyboard.press('ControlOrMeta+A');
        return content.evaluate((node) => {
          const clipboardData = new DataTransfer();
          node.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true }));
          return clipboardData.getData('text/plain');
        });
      };
      // The editor may not have taken in the selection by the time of the first copy.
      await expect.poll(copyAll, { timeout: 10_000 }).toBe(emitted[target]);
    }
  });

  test('Graphviz draws the order of the commands', async () => {
    expect(await graph()).toMatchObject({
      nodes: ['0: first', '1: triple', '2: triple'],
      edges: ['n0->n1', 'n1->n2'],
    });
  });

  test('the timeline has a bar for each launch, in order', async () => {
    const bars = (await site.tab('Timeline')).locator('tr:has-text("first") i, tr:has-text("triple") i');
    const starts = await bars.evaluateAll((bars) => bars.map((bar) => parseFloat(bar.style.left)));
    expect(starts).toHaveLength(3);
    expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  });

  test('memory shows what is in use, the peak and each allocation', async () => {
    const totals = await (await site.tab('Memory')).locator('dd').allTextContents();
    expect(totals.slice(0, 2)).toEqual(['8 KiB', '24 KiB']);
    expect((await site.rows('Allocations')).map((row) => row.slice(0, 3))).toEqual([
      ['f32 × 1,024', '4 KiB', '4 KiB'],
      ['f32 × 1,024', '4 KiB', '8 KiB'],
      ['f32 × 4,096', '16 KiB', '24 KiB'],
    ]);
  });

  test("a program's names and messages stay text", async () => {
    const markup = '"]<img id=planted src=x><script>1</script>&amp;';
    const text = JSON.stringify(markup);
    await site.run(
      `${overEight('y[x] = 1;', markup)}
      await show.plot(${text}, [1, 2]);
      console.log(${text});`,
      'check',
    );
    expect(await graph()).toMatchObject({ nodes: [`0: ${markup}`], active: [] });
    for (const tab of ['WGSL', 'Timeline', 'Result'])
      expect(await (await site.tab(tab)).textContent()).toContain(markup);
    expect(await site.page.locator('#planted').count()).toBe(0);
    await site.start(`throw Object.assign(new Error(${text}), { name: ${text} });`);
    await site.reaches('failed');
    expect(await site.page.locator('#problem :is(strong, pre)').allTextContents()).toEqual([markup, markup]);
  });
}
