// The voltage around two charged plates, by red-black over-relaxation.
// The loop runs on the device: one submit, however many passes it takes.
import { f32, i32, input, kernel, openDevice, output, record } from 'lanewise';
import { show } from 'playground';

const [N, OMEGA, TOLERANCE, MAX_PASSES] = [96, 1.9, 1e-4, 400];

// Updates the cells of one colour of a chessboard, from those of the other.
const relax = kernel(
  {
    name: 'relax',
    args: {
      colour: i32,
      fixed: input(i32),
      u: output(f32),
      change: output(f32),
    },
    workgroup: [16, 4],
    uses: { N, OMEGA },
  },
  ({ colour, fixed, u, change }, { globalId: { x, y }, N, OMEGA }) => {
    const at = y * N + 2 * x + ((y + colour) & 1);
    if (fixed[at]) return;
    const mean = (u[at - 1]! + u[at + 1]! + u[at - N]! + u[at + N]!) / 4;
    change[at] = Math.abs(mean - u[at]!);
    u[at]! += OMEGA * (mean - u[at]!);
  },
);

// One group finds the largest change. `state` holds a flag and a count.
const judge = kernel(
  {
    name: 'judge',
    args: { change: input(f32), history: output(f32), state: output(i32) },
    workgroup: [64],
    uses: { TOLERANCE },
  },
  (
    { change, history, state },
    { localId, shared, barrier, f32, TOLERANCE },
  ) => {
    const parts = shared(f32, 64);
    let largest = 0;
    for (let i = localId.x; i < change.length; i += 64) {
      largest = Math.max(largest, change[i]!);
    }
    parts[localId.x] = largest;
    barrier();
    if (localId.x > 0) return;
    for (const part of parts) largest = Math.max(largest, part);
    history[state[1]!++] = largest;
    state[0] = largest > TOLERANCE ? 1 : 0;
  },
);

const volts = new Float32Array(N * N);
const isFixed = new Int32Array(N * N);
for (let at = 0; at < N * N; at++) {
  const [x, y] = [at % N, Math.floor(at / N)];
  if (x === N / 3 && y > N / 6 && y < 0.6 * N) volts[at] = 1;
  if (x === (2 * N) / 3 && y > 0.4 * N && y < (5 * N) / 6) volts[at] = -1;
  const isBorder = x % (N - 1) === 0 || y % (N - 1) === 0;
  isFixed[at] = isBorder || volts[at] ? 1 : 0;
}

const device = await openDevice();
const [u, fixed] = [device.upload(volts), device.upload(isFixed)];
const change = device.alloc(f32, N * N);
const history = device.alloc(f32, MAX_PASSES);
const state = device.alloc(i32, 2);

const solve = record(
  device,
  (c) => {
    c.fill(state.subarray(0, 1), 1);
    c.while(
      state,
      (c) => {
        for (const colour of [0, 1]) {
          c.launch(
            relax,
            { colour, fixed, u, change },
            { threads: [N / 2, N] },
          );
        }
        c.launch(judge, { change, history, state }, { groups: [1] });
      },
      { maxIterations: MAX_PASSES },
    );
  },
  { name: 'solve' },
);
solve.submit();

const [goesOn, passes] = await state.read();
console.log(goesOn ? 'Gave up' : 'Converged', 'after', passes, 'passes.');
await show.heatmap('Voltage', u, { width: N });
await show.plot('Largest change in each pass', history, { log: true });
