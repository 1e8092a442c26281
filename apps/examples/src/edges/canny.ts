import {
  i32,
  record,
  u16,
  u32,
  u8,
  type CommandBuffer,
  type Device,
  type DeviceBuffer,
  type Queue,
} from 'lanewise';
import { hysteresis, HYSTERESIS_KERNELS } from './hysteresis.js';
import {
  blurColumns,
  blurRows,
  chooseThresholds,
  countLevels,
  findGradients,
  thin,
  toGrey,
} from './kernels.js';
import { LEVELS, QUIET_SHARE, sampleGap } from './parameters.js';

export async function prepareCanny(device: Device): Promise<void> {
  const kernels = [toGrey, blurRows, blurColumns, findGradients, countLevels, chooseThresholds, thin];
  await Promise.all([...kernels, ...HYSTERESIS_KERNELS].map((kernel) => device.prepare(kernel)));
}

/** Stores the kind of each pixel. */
function findLines(
  queue: Queue,
  width: number,
  height: number,
  rgba: DeviceBuffer<'u32'>,
  kinds: DeviceBuffer<'u8'>,
): void {
  const size = { width, height };
  const eachPixel = { threads: [width, height] } as const;

  // The grey picture is done with before the first kind is stored.
  const grey = kinds;
  using halfBlurred = queue.alloc(u16, rgba.length, { zeroed: false });
  using gradients = queue.alloc(i32, rgba.length, { zeroed: false });
  queue.launch(toGrey, { rgba, grey }, { threads: [rgba.length] });
  queue.launch(blurRows, { ...size, image: grey, blurred: halfBlurred }, eachPixel);
  queue.launch(blurColumns, { ...size, image: halfBlurred, blurred: grey }, eachPixel);
  queue.launch(findGradients, { ...size, image: grey, gradients }, eachPixel);

  using histogram = queue.alloc(i32, LEVELS);
  using thresholds = queue.alloc(i32, 2);
  const gap = sampleGap(height);
  const rows = Math.ceil(height / gap);
  const rank = Math.ceil(QUIET_SHARE * rows * width);
  queue.launch(countLevels, { width, gap, gradients, histogram }, { groups: [rows] });
  queue.launch(chooseThresholds, { rank, histogram, thresholds }, { groups: [1] });
  queue.launch(thin, { ...size, gradients, thresholds, kinds }, eachPixel);
}

/** Canny's detector for pictures of one size, such as the frames of a video. It is recorded once. */
export class EdgeDetector implements Disposable {
  readonly #device: Device;
  readonly #rgba: DeviceBuffer<'u32'>;
  readonly #edges: DeviceBuffer<'u8'>;
  readonly #commands: CommandBuffer;

  constructor(device: Device, width: number, height: number) {
    this.#device = device;
    this.#rgba = device.alloc(u32, width * height, { zeroed: false });
    this.#edges = device.alloc(u8, width * height, { zeroed: false });
    this.#commands = record(device, (c) => {
      using kinds = c.alloc(u8, width * height, { zeroed: false });
      findLines(c, width, height, this.#rgba, kinds);
      hysteresis(c, width, height, kinds, this.#edges);
    });
  }

  /** Gives 255 or 0 for each pixel, in a new array or in yours. The host waits only once, for the result. */
  find(rgba: Uint32Array, into?: Uint8Array): Promise<Uint8Array> {
    this.#device.write(this.#rgba, rgba);
    this.#commands.submit();
    return this.#edges.read(into);
  }

  [Symbol.dispose](): void {
    for (const held of [this.#commands, this.#rgba, this.#edges]) held.dispose();
  }
}
