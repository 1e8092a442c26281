import { chromium, type Browser } from 'playwright-core';
import { serve, type Headers } from './site.js';

export function launchChromium(executablePath: string): Promise<Browser> {
  // SwiftShader, even where there is a GPU, so that every machine tests the same thing.
  const args = ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--disable-quic'];
  return chromium.launch({ executablePath, args });
}

export interface Visit {
  readonly folder: string;
  readonly headers: Headers;
  /** The page finds it as JSON in `location.hash`. */
  readonly input: unknown;
}

/** A page that prints nothing for this long is stuck. */
const SILENCE_MS = 150_000;

/**
 * Opens a folder's page, and gives the JSON that it prints after `result `. An uncaught error, a crash and a long
 * silence each reject, with the last line that the page printed.
 */
export async function visit<Result>(browser: Browser, { folder, headers, input }: Visit): Promise<Result> {
  const site = await serve(folder, headers);
  const page = await browser.newPage();
  let silence: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Result>((resolve, reject) => {
      let lastLine = '';
      const fail = (why: string): void => reject(new Error(`${why}\nThe page last printed: ${lastLine}`));
      silence = setTimeout(() => fail('The page is stuck.'), SILENCE_MS);
      page.on('pageerror', (error) => fail(error.stack || error.message));
      page.on('crash', () => fail('The page crashed.'));
      page.on('console', (message) => {
        lastLine = message.text();
        silence?.refresh();
        if (lastLine.startsWith('result ')) resolve(JSON.parse(lastLine.slice('result '.length)) as Result);
      });
      page.goto(`${site.url}#${encodeURIComponent(JSON.stringify(input))}`).catch(reject);
    });
  } finally {
    clearTimeout(silence);
    await page.close();
    site.close();
  }
}
