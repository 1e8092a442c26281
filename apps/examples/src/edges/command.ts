import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { openDevice, type DeviceInfo, type OpenOptions } from 'lanewise';
import { EdgeDetector, prepareCanny } from './canny.js';
import { readPicture, SAMPLE, writeGreyPng } from './picture.js';
import { plainCanny } from './plain-canny.js';

const USAGE = `Usage: npm start -- [picture] [options]

Finds the edges in a picture (JPEG, PNG, WebP, AVIF, TIFF or GIF, up to 268 million pixels), or in a sample
photograph, and writes them white on black. Each time is the best of up to five runs.

  -o, --output FILE   the PNG to write (default: edges.png)
  --backend NAME      cuda, webgpu or cpu (default: the best one here)
  --engine NAME       the CPU's engine: native, wasm, or check, which is slow and reports races
  -h, --help`;

const MAX_RUNS = 5;
const ENOUGH_MILLISECONDS = 1500;

/** The best of a few runs, so that neither side is charged for warming up. A slow job gets fewer. */
async function bestTime<T>(job: () => Promise<T> | T): Promise<{ result: T; milliseconds: number }> {
  const begin = performance.now();
  let milliseconds = Infinity;
  for (let run = 1; ; run++) {
    const start = performance.now();
    const result = await job();
    const end = performance.now();
    milliseconds = Math.min(milliseconds, end - start);
    if (run === MAX_RUNS || end - begin > ENOUGH_MILLISECONDS) return { result, milliseconds };
  }
}

/** By identity, so that no link or other spelling hides it. */
async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all(
    [first, second].map((path) => stat(path, { bigint: true }).catch(() => undefined)),
  );
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

function describeDevice({ name, backend, engine, computeUnits, vectorWidths }: DeviceInfo): string {
  if (engine === backend) return `${name} (${backend})`;
  return `${name} (${backend}, ${engine} engine, ${computeUnits} × ${Math.max(...vectorWidths)} lanes)`;
}

function failWith(what: string): (cause: Error) => never {
  return (cause) => {
    throw new Error(`${what}: ${cause.message}`, { cause });
  };
}

/** Relative paths start from `directory`. */
export async function findEdges(
  args: string[],
  directory: string,
  print: (line: string) => void,
): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      output: { type: 'string', short: 'o', default: 'edges.png' },
      backend: { type: 'string' },
      engine: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return print(USAGE);
  if (positionals.length > 1)
    throw new Error(`Give one picture, not ${positionals.length}. --output names the result.`);

  const input = resolve(directory, positionals[0] ?? SAMPLE);
  const output = resolve(directory, values.output);
  if (await isSameFile(input, output))
    throw new Error(`${output} is the picture itself. Name another with --output.`);
  const picture = await readPicture(input).catch(failWith(`Cannot read ${input}`));

  const show = (label: string, text: string): void => print(label.padEnd(18) + text);
  const device = await openDevice({ backend: values.backend, engine: values.engine } as OpenOptions);
  try {
    show('Picture', `${positionals[0] ?? 'the sample photograph'}, ${picture.width}×${picture.height}`);
    show('Device', describeDevice(device.info));
    for (const note of device.info.notes) show('Note', note);

    const start = performance.now();
    await prepareCanny(device);
    using detector = new EdgeDetector(device, picture.width, picture.height);
    show('Compilation', `${(performance.now() - start).toFixed(0)} ms`);
    const ours = await bestTime(() => detector.find(picture.rgba));
    show('Lanewise', `${ours.milliseconds.toFixed(1)} ms, with the upload and the read`);
    const plain = await bestTime(() => plainCanny(picture).edges);
    const ratio = (plain.milliseconds / ours.milliseconds).toFixed(1);
    show('Plain JavaScript', `${plain.milliseconds.toFixed(1)} ms, ${ratio}× as long`);

    const edges = ours.result;
    let agreeing = 0;
    let onEdges = 0;
    for (let i = 0; i < edges.length; i++) {
      if (edges[i] === plain.result[i]) agreeing++;
      if (edges[i]) onEdges++;
    }
    // Rounded down, so that only full agreement shows as 100.
    const percent = (Math.floor((10_000 * agreeing) / edges.length) / 100).toFixed(2);
    show('Pixels that agree', `${agreeing} of ${edges.length} (${percent}%)`);

    await writeGreyPng(output, picture, edges).catch(failWith(`Cannot write ${output}`));
    show('Wrote', `${output}, with ${onEdges} edge pixels`);
  } finally {
    await device.dispose();
  }
}
