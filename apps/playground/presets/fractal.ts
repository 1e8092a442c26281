// A Julia set: each thread colours one pixel. Edit, then press Ctrl+Enter.
import { f32, kernel, openDevice, output, u32 } from 'lanewise';
import { animate, show } from 'playground';

const [WIDTH, HEIGHT, STEPS] = [640, 400, 96];

const colour = (t: number): number => {
  const wave = (phase: number): number =>
    (Math.min(1, 2 * t) * (128 - 127 * Math.cos(7 * t + phase))) | 0;
  return wave(-0.6) | (wave(0.2) << 8) | (wave(1.2) << 16) | (255 << 24);
};

const julia = kernel(
  {
    name: 'julia',
    args: { re: f32, im: f32, pixels: output(u32) },
    workgroup: [16, 8],
    uses: { WIDTH, HEIGHT, STEPS, colour },
  },
  ({ re, im, pixels }, { globalId, WIDTH, HEIGHT, STEPS, colour }) => {
    let x = (globalId.x - WIDTH / 2) * (3.3 / WIDTH);
    let y = (globalId.y - HEIGHT / 2) * (3.3 / WIDTH);
    let n = 0;
    for (; n < STEPS && x * x + y * y < 256; n++) {
      [x, y] = [x * x - y * y + re, 2 * x * y + im];
    }
    const smooth = n + 1 - Math.log2(Math.log2(x * x + y * y));
    const shade = n < STEPS ? Math.sqrt(Math.max(smooth, 0) / STEPS) : 0;
    pixels[globalId.y * WIDTH + globalId.x] = colour(shade);
  },
);

const device = await openDevice();
const pixels = device.alloc(u32, WIDTH * HEIGHT);

await animate(async (frame) => {
  const angle = 2.93 + 0.35 * Math.sin(frame / 400);
  const [re, im] = [0.79 * Math.cos(angle), 0.79 * Math.sin(angle)];
  device.launch(julia, { re, im, pixels }, { threads: [WIDTH, HEIGHT] });
  await show.image('Julia set', pixels, { width: WIDTH });
});
