import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { preview, type PreviewServer } from 'vite';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';

const ROOT = join(import.meta.dirname, '..');

/** SwiftShader, even where there is a GPU, so that every machine tests the same thing. */
export const WITH_WEBGPU = ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'];
export const WITHOUT_WEBGPU = ['--disable-gpu', '--disable-features=WebGPUService'];

/** Only a hang reaches it. */
export const PATIENCE = { timeout: 120_000 };

export const presetText = (id: string) => readFileSync(join(ROOT, `presets/${id}.ts`), 'utf8');
export const linkTo = (code: string) => `code=${deflateSync(code).toString('base64url')}`;

/** The built site, served as `npm run playground` serves it, and one page of it for the whole suite. */
export class Site {
  browser!: Browser;
  page!: Page;
  url!: string;
  #server!: PreviewServer;

  constructor(executablePath: string, args: string[], options: BrowserContextOptions = {}) {
    const errors: Error[] = [];
    beforeAll(async () => {
      this.#server = await preview({
        root: ROOT,
        logLevel: 'silent',
        preview: { host: '127.0.0.1', port: 0 },
      });
      this.url = this.#server.resolvedUrls!.local[0]!;
      this.browser = await chromium.launch({ executablePath, args: [...args, '--disable-quic'] });
      this.page = await this.browser.newPage(options);
      this.page.setDefaultTimeout(PATIENCE.timeout);
      this.page.on('pageerror', (error) => errors.push(error));
      await this.page.goto(`${this.url}#${linkTo('')}`);
      await this.reaches('idle');
    });
    afterEach(() => expect(errors.splice(0)).toEqual([]));
    afterAll(async () => {
      await this.browser?.close();
      await this.#server?.close();
    });
  }

  /** A real click waits for frames, which are slow in software. The tests of the keyboard use real input. */
  press(name: string) {
    return this.page.locator(`button:text-is("${name}")`).dispatchEvent('click');
  }

  async tab(name: string) {
    await this.press(name);
    return this.page.locator(`#panel-${name}`);
  }

  async type(code: string) {
    await this.page.locator('#editor .cm-content').focus();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.insertText(code);
  }

  /** Of a program that is short enough for the editor to draw whole. */
  async code() {
    return (await this.page.locator('#editor .cm-line').allTextContents()).join('\n');
  }

  /** Waits for one of these states of the status line, and gives its text. */
  async reaches(...states: string[]) {
    const status = this.page.locator(states.map((state) => `#status[data-state=${state}]`).join());
    return (await status.textContent())!;
  }

  async start(code: string, engine = 'wasm') {
    await this.type(code);
    await this.page
      .locator('#engine')
      .evaluate((menu: HTMLSelectElement, value) => (menu.value = value), engine);
    await this.press('Run');
  }

  /** Expects the program to succeed, and gives what it printed. */
  async run(code: string, engine = 'wasm') {
    await this.start(code, engine);
    await this.reaches('finished', 'failed', 'animating');
    expect(await this.page.locator('#problem').textContent()).toBe('');
    return (await this.page.locator('.console').allTextContents()).join('').trimEnd();
  }

  pixels(title: string) {
    return this.page
      .locator(`canvas[aria-label="${title}"]`)
      .evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
        return (new Uint8Array(data.buffer) as Uint8Array & { toBase64(): string }).toBase64();
      })
      .then((base64) => Buffer.from(base64, 'base64'));
  }

  /** The body of a table, with the lines of a cell joined by a bar. */
  rows(label: string) {
    return this.page
      .locator(`.table[aria-label="${label}"] tbody`)
      .evaluate((body: HTMLTableSectionElement) =>
        Array.from(body.rows, (row) =>
          Array.from(row.cells, (cell) => cell.innerText.trim().replace(/\n+/g, '|')),
        ),
      );
  }

  /** Drops a file on the editor. `bytes` is in base 64, or is a number of zeros. */
  drop(name: string, bytes: string | number) {
    return this.page.locator('#editor .cm-content').evaluate(
      (target, [name, bytes]) => {
        const data =
          typeof bytes === 'number'
            ? new Uint8Array(bytes)
            : Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0));
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([data], name));
        target.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, bytes] as const,
    );
  }

  async notice(text: string | RegExp) {
    await this.page.locator('#notice').getByText(text).waitFor();
  }

  async follow(fragment: string) {
    await this.page.evaluate((fragment) => void (location.hash = fragment), fragment);
  }
}
