import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { SingleBar } from 'cli-progress';
import { openDevice, type OpenOptions } from 'lanewise';
import { readDataset, type Dataset } from './idx.js';
import { BATCH, Trainer } from './trainer.js';

const DEBIAN_FOLDER = '/usr/share/datasets/fashion-mnist';
const FILES = ['train-images-idx3', 'train-labels-idx1', 't10k-images-idx3', 't10k-labels-idx1'];
/** The network halves each side twice. */
const MIN_SIDE = 4;

const USAGE = `Usage: npm run train -- [TRAIN-IMAGES TRAIN-LABELS TEST-IMAGES TEST-LABELS] [options]

Trains a small convolutional network, and then reports its accuracy on the test set. The files are in the IDX
format, gzipped or not, and up to 2 GiB each. The default is Debian's package dataset-fashion-mnist.

  --epochs N       (default: 3)
  --seed N         for the first weights and the order of the images (default: 1)
  --backend NAME   cuda, webgpu or cpu (default: the best one here)
  --engine NAME    the CPU's engine: native or wasm
  -h, --help`;

function wholeNumber(flag: string, text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new Error(`--${flag} takes a whole number from 1 to 9999, but got "${text}".`);
}

function pathsOf(given: readonly string[], directory: string): string[] {
  if (given.length === FILES.length) return given.map((path) => resolve(directory, path));
  if (given.length > 0)
    throw new Error(
      `Name four files, not ${given.length}: the training images and labels, and then the test's.`,
    );
  if (existsSync(DEBIAN_FOLDER)) return FILES.map((name) => join(DEBIAN_FOLDER, `${name}-ubyte.gz`));
  throw new Error(
    'Fashion-MNIST is not installed. Run `apt install dataset-fashion-mnist`, or name four IDX files.',
  );
}

function checkData(training: Dataset, test: Dataset): void {
  const [size, testSize] = [training, test].map(({ width, height }) => `${width}×${height}`);
  if (size !== testSize)
    throw new Error(`The training images are ${size}, and the test images are ${testSize}.`);
  if (Math.min(training.width, training.height) < MIN_SIDE)
    throw new Error(`The images are ${size}, and each side needs ${MIN_SIDE} pixels.`);
  if (training.count < BATCH)
    throw new Error(`Training needs at least ${BATCH} images, and there are ${training.count}.`);
}

/** Relative paths start from `directory`. The bar shows only on a terminal. */
export async function trainNetwork(
  args: string[],
  directory: string,
  print: (line: string) => void,
): Promise<void> {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      epochs: { ...text, default: '3' },
      seed: { ...text, default: '1' },
      backend: text,
      engine: text,
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return print(USAGE);
  const [epochs, seed] = [wholeNumber('epochs', values.epochs), wholeNumber('seed', values.seed)];
  const paths = pathsOf(positionals, directory);
  const [training, test] = await Promise.all([
    readDataset(paths[0]!, paths[1]!),
    readDataset(paths[2]!, paths[3]!),
  ]);
  checkData(training, test);
  const classes = 1 + training.labels.reduce((most, label) => Math.max(most, label));

  await using device = await openDevice({ backend: values.backend, engine: values.engine } as OpenOptions);
  print(
    `${training.count} images of ${training.width}×${training.height} in ${classes} classes, on ${device.info.name} (${device.info.engine})`,
  );
  const trainer = new Trainer(device, training, classes, seed);
  const steps = Math.floor(training.count / BATCH);
  const bar = new SingleBar({
    format: 'Epoch {epoch} {bar} {percentage}%  loss {loss}',
    clearOnComplete: true,
  });
  let start = performance.now();
  bar.start(steps, 0, { epoch: 1, loss: '…' });
  try {
    await trainer.train(training, epochs, ({ epoch, step, loss }) => {
      bar.update(step, { epoch, loss: loss.toFixed(3) });
      if (step < steps) return;
      bar.stop();
      print(
        `Epoch ${epoch}: mean loss ${loss.toFixed(3)}, in ${((performance.now() - start) / 1000).toFixed(1)} s`,
      );
      start = performance.now();
      if (epoch < epochs) bar.start(steps, 0, { epoch: epoch + 1, loss: '…' });
    });
  } finally {
    bar.stop();
  }
  const correct = await trainer.countCorrect(test);
  print(`Test accuracy: ${((100 * correct) / test.count).toFixed(2)}% (${correct} of ${test.count})`);
}
