// Two galaxies collide. Every star pulls on every other, at every step.
import { f32, input, kernel, openDevice, output } from 'lanewise';
import { animate, show } from 'playground';

const [STARS, DT, SOFTENING] = [2048, 0.006, 0.004];

// Both buffers hold x and y in turns.
const accelerate = kernel(
  {
    name: 'accelerate',
    args: { position: input(f32), velocity: output(f32) },
    uses: { STARS, DT, SOFTENING },
  },
  ({ position, velocity }, { globalId, STARS, DT, SOFTENING }) => {
    const i = 2 * globalId.x;
    const [x, y] = [position[i]!, position[i + 1]!];
    let [ax, ay] = [0, 0];
    for (let j = 0; j < 2 * STARS; j += 2) {
      const dx = position[j]! - x;
      const dy = position[j + 1]! - y;
      const squared = dx * dx + dy * dy + SOFTENING;
      const pull = 1 / (squared * Math.sqrt(squared));
      ax += dx * pull;
      ay += dy * pull;
    }
    velocity[i]! += ax * (DT / STARS);
    velocity[i + 1]! += ay * (DT / STARS);
  },
);

const move = kernel(
  {
    name: 'move',
    args: { position: output(f32), velocity: input(f32) },
    uses: { DT },
  },
  ({ position, velocity }, { globalId: { x }, DT }) => {
    position[x]! += DT * velocity[x]!;
  },
);

// Two spinning discs, each laid out like the seeds of a sunflower.
const positions: number[] = [];
const velocities: number[] = [];
for (let star = 0; star < STARS; star++) {
  const side = star % 2 ? 1 : -1;
  const radius = 0.45 * ((star + 1) / STARS) ** 0.75;
  const [cos, sin] = [Math.cos(star * 1.19998), Math.sin(star * 1.19998)];
  const massInside = (0.5 * star) / STARS;
  const speed =
    radius * Math.sqrt(massInside / (radius ** 2 + SOFTENING) ** 1.5);
  positions.push(0.8 * side + radius * cos, 0.2 * side + radius * sin);
  velocities.push(-0.1 * side - speed * sin, 0.14 * side + speed * cos);
}

const device = await openDevice();
const position = device.upload(positions, f32);
const velocity = device.upload(velocities, f32);

await animate(async () => {
  device.launch(accelerate, { position, velocity }, { threads: [STARS] });
  device.launch(move, { position, velocity }, { threads: [2 * STARS] });
  await show.points('Stars', position, { range: 1.6 });
});
