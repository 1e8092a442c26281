import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeBackend } from '@lanewise/conformance';
import * as core from '@lanewise/core';
import * as compiler from '@lanewise/core/compiler';
import type { Backend } from '@lanewise/runtime';
import { transform } from 'esbuild';
import { loadCommonJS } from './common-js.js';

const page = readFileSync(join(import.meta.dirname, '../../../docs/writing-a-backend.md'), 'utf8');
const source = /^```ts\n([^]*?)^```$/m.exec(page)![1]!;
const { code } = await transform(source, { loader: 'ts', format: 'cjs' });
const { TinyBackend } = loadCommonJS<{ TinyBackend: new () => Backend }>(code, {
  '@lanewise/core': core,
  '@lanewise/core/compiler': compiler,
});

describeBackend('the backend in writing-a-backend.md', () => new TinyBackend(), { modes: ['checked'] });
