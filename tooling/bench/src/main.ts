import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bench } from './bench.js';
import { parseOptions, USAGE } from './options.js';

async function main(scratch: string): Promise<void> {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) return console.log(USAGE);
  const report = await bench(options, scratch, options.json ? () => {} : console.log);
  if (options.json) console.log(JSON.stringify(report, null, 2));
  const results = Object.values(report.sets).flatMap((section) => section.results);
  if (results.some(({ faults }) => Object.keys(faults).length > 0)) process.exitCode = 1;
}

const scratch = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
try {
  await main(scratch);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
