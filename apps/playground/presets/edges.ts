// Sobel edge detection. Drop a picture of your own anywhere on the page.
import { f32, i32, input, kernel, openDevice, output, u32, u8 } from 'lanewise';
import { loadPicture, show } from 'playground';

const toGrey = kernel(
  { name: 'toGrey', args: { rgba: input(u8), grey: output(f32) } },
  ({ rgba, grey }, { globalId: { x } }) => {
    const at = 4 * x;
    grey[x] = 0.299 * rgba[at]! + 0.587 * rgba[at + 1]! + 0.114 * rgba[at + 2]!;
  },
);

const sobel = kernel(
  {
    name: 'sobel',
    args: { width: i32, height: i32, grey: input(f32), edges: output(u32) },
    workgroup: [32, 4],
  },
  ({ width, height, grey, edges }, { globalId: { x, y }, i32 }) => {
    const at = (right: number, down: number): number => {
      const column = Math.min(Math.max(x + right, 0), width - 1);
      const row = Math.min(Math.max(y + down, 0), height - 1);
      return grey[row * width + column]!;
    };
    const across = (down: number): number => at(1, down) - at(-1, down);
    const along = (right: number): number => at(right, 1) - at(right, -1);
    const dx = across(-1) + 2 * across(0) + across(1);
    const dy = along(-1) + 2 * along(0) + along(1);
    const level = Math.min(i32(Math.sqrt(dx * dx + dy * dy)), 255);
    edges[y * width + x] = (level * 0x010101) | (255 << 24);
  },
);

const { width, height, pixels } = await loadPicture();
const device = await openDevice();
const rgba = device.upload(pixels);
const grey = device.alloc(f32, width * height);
const edges = device.alloc(u32, width * height);

device.launch(toGrey, { rgba, grey }, { threads: [width * height] });
device.launch(
  sobel,
  { width, height, grey, edges },
  { threads: [width, height] },
);

await show.image('Edges', edges, { width });
await show.image('Picture', pixels, { width });
