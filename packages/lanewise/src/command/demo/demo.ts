import { stat } from 'node:fs/promises';
import { openDevice } from '../../open-device.js';
import { failWith, oneOf, parse, UsageError, type Command } from '../command.js';
import { describeDevice, table } from '../layout.js';
import { compare, fractal } from './compare.js';
import { openPictureFiles, sketch } from './picture.js';

/** By identity, so that no link or other spelling hides it. */
async function isSameFile(...paths: [string, string]): Promise<boolean> {
  const [a, b] = await Promise.all(paths.map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

export const demoCommand: Command = {
  summary: 'finds the edges in a picture, and compares with plain JavaScript',
  help: `Usage: lanewise demo [PHOTO] [--output FILE] [--backend NAME] [--engine NAME] [--json]

Finds the edges in a photograph, or else in a fractal, and sketches them. One function runs as a kernel and as plain
JavaScript, and the exit code is 1 if any pixel differs. Reading or writing a picture file needs the package sharp.

  -o, --output FILE  the PNG to write (default: edges.png for a photograph, and none for the fractal)
  --backend NAME     cuda, webgpu or cpu (default: the best one here)
  --engine NAME      the CPU's engine: native or wasm`,

  async run(args) {
    const { values, operand: photo } = parse(args, {
      output: { type: 'string', short: 'o' },
      backend: { type: 'string' },
      engine: { type: 'string' },
    });
    const backend = oneOf('backend', values.backend, ['cuda', 'webgpu', 'cpu']);
    const engine = oneOf('engine', values.engine, ['native', 'wasm']);
    if (engine && backend && backend !== 'cpu') throw new UsageError('Only --backend cpu takes --engine.');
    const output = values.output ?? (photo === undefined ? undefined : 'edges.png');
    if (photo !== undefined && (await isSameFile(photo, output!))) {
      throw new UsageError(`${output} is the photograph itself. Name another file with --output.`);
    }
    const files = output === undefined ? undefined : await openPictureFiles();
    const given =
      photo === undefined ? undefined : await files!.read(photo).catch(failWith(`Cannot read ${photo}`));

    const device = await openDevice({ backend, engine });
    try {
      const { edges, agreeingPixels, milliseconds } = await compare(device, given ?? (await fractal(device)));
      await files?.writeGrey(output!, edges).catch(failWith(`Cannot write ${output}`));
      const { width, height } = edges;
      const { compilation, lanewise, plain } = milliseconds;
      const report = table([
        ['Picture', `${photo ?? 'the Mandelbrot set'}, ${width}×${height}`],
        [
          'Device',
          [`${describeDevice(device.info)} (${device.info.engine})`, ...device.info.notes].join('\n'),
        ],
        ['Compilation', `${compilation.toFixed(0)} ms`],
        ['Lanewise', `${lanewise.toFixed(1)} ms, with the upload and the read`],
        ['Plain JavaScript', `${plain.toFixed(1)} ms, ${(plain / lanewise).toFixed(1)}× as long`],
        ['Pixels that agree', `${agreeingPixels} of ${width * height}`],
        ...(output === undefined ? [] : [['Wrote', output] as const]),
      ]);
      return {
        data: { device: device.info, width, height, agreeingPixels, milliseconds, output },
        text: `${sketch(edges)}\n\n${report}`,
        failed: agreeingPixels !== width * height,
      };
    } finally {
      await device.dispose();
    }
  },
};
