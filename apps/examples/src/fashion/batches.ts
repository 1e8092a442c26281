import { f32, i32, input, kernel, output, u8, type Device, type DeviceBuffer, type Queue } from 'lanewise';
import type { Dataset } from './idx.js';

/** A place past the end gets the label -1, which no prediction matches. */
const gather = kernel(
  {
    name: 'gather-batch',
    args: {
      pixels: input(u8),
      answers: input(u8),
      order: input(i32),
      first: input(i32),
      images: output(f32),
      labels: output(i32),
    },
  },
  ({ pixels, answers, order, first, images, labels }, { globalId: { x, y }, i32 }) => {
    const area = i32(images.length / labels.length);
    const place = first[0]! + y;
    const image = order[Math.min(place, order.length - 1)]!;
    images[y * area + x] = pixels[image * area + x]! / 255;
    if (x === 0) labels[y] = place < order.length ? answers[image]! : -1;
  },
);

const advance = kernel(
  { name: 'advance', args: { by: i32, first: output(i32) }, workgroup: [1] },
  ({ by, first }) => {
    first[0]! += by;
  },
);

/** A dataset that lives on the device, which also keeps the place in it. So loading the next batch can be recorded. */
export class Batches {
  readonly images: DeviceBuffer<'f32'>;
  readonly labels: DeviceBuffer<'i32'>;
  readonly #device: Device;
  readonly #data;

  constructor(device: Device, { count, height, width, pixels, labels }: Dataset, size: number) {
    this.#device = device;
    this.images = device.alloc(f32, size * height * width);
    this.labels = device.alloc(i32, size);
    this.#data = {
      pixels: device.upload(pixels),
      answers: device.upload(labels),
      order: device.upload([...Array(count).keys()], i32),
      first: device.alloc(i32, 1),
    };
  }

  restart(order: Int32Array): void {
    this.#device.write(this.#data.order, order);
    this.#device.fill(this.#data.first, 0);
  }

  loadNext(queue: Queue): void {
    const { images, labels } = this;
    queue.launch(
      gather,
      { ...this.#data, images, labels },
      { threads: [images.length / labels.length, labels.length] },
    );
    queue.launch(advance, { by: labels.length, first: this.#data.first }, { threads: [1] });
  }
}
