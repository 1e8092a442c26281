import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';

export type Headers = Readonly<Record<string, string>>;

/** What gives a page `SharedArrayBuffer`. */
export const ISOLATION: Headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const TYPES: Headers = { '.html': 'text/html', '.js': 'text/javascript' };

/** A page that only loads `main.js`. */
export const INDEX_HTML =
  '<!doctype html><meta charset="utf-8"><script type="module" src="./main.js"></script>';

export interface Site {
  readonly url: string;
  close(): void;
}

/** Serves a folder on the loopback address, which browsers count as secure, with `headers` on every file. */
export async function serve(folder: string, headers: Headers): Promise<Site> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url!, 'http://localhost');
    const path = join(folder, pathname === '/' ? 'index.html' : pathname);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    readFile(path).then(
      (body) => response.writeHead(200, { ...headers, 'Content-Type': type }).end(body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
