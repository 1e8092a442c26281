import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { serve, type Headers } from '@lanewise/browser-tests/site';

const PREFERENCES = {
  // Playwright drives only its own build of Firefox, so the page reports through `dump`.
  'browser.dom.window.dump.enabled': true,
  // With no names and no proxy, Firefox calls none of its services.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};

/** A page that prints nothing for this long is stuck. */
const SILENCE_MS = 150_000;

/** Opens a folder's page with `input` as JSON in `location.hash`, and gives the JSON that it dumps after `result `. */
export async function visitInFirefox<Result>(
  firefox: string,
  folder: string,
  headers: Headers,
  input: unknown,
): Promise<Result> {
  const profile = mkdtempSync(join(folder, 'profile-'));
  const settings = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, 'user.js'), settings.join(''));

  const site = await serve(folder, headers);
  const url = `${site.url}#${encodeURIComponent(JSON.stringify(input))}`;
  const browser = spawn(firefox, ['--headless', '--no-remote', '--profile', profile, url], {
    env: { HOME: profile, PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  // Its other processes hold the pipe, so they too have left the profile by then.
  const closed = once(browser, 'close');
  const silence = setTimeout(() => browser.kill('SIGKILL'), SILENCE_MS);
  try {
    let lastLine = '';
    for await (lastLine of createInterface(browser.stdout)) {
      silence.refresh();
      if (lastLine.startsWith('result ')) return JSON.parse(lastLine.slice('result '.length)) as Result;
      if (lastLine.startsWith('error ')) break;
    }
    throw new Error(`The page gave no result. It last printed: ${lastLine}`);
  } finally {
    clearTimeout(silence);
    browser.kill('SIGKILL');
    browser.stdout.resume();
    await closed;
    site.close();
  }
}
