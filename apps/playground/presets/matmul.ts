// A matrix product. Each group stages tiles of A and B in shared memory.
import { f32, input, kernel, openDevice, output } from 'lanewise';
import { show } from 'playground';

const [N, TILE] = [192, 16];

const matmul = kernel(
  {
    name: 'matmul',
    args: { a: input(f32), b: input(f32), c: output(f32) },
    workgroup: [TILE, TILE],
    uses: { N, TILE },
  },
  ({ a, b, c }, { globalId, localId, shared, barrier, f32, N, TILE }) => {
    const tileA = shared(f32, TILE * TILE);
    const tileB = shared(f32, TILE * TILE);
    const { x, y } = localId;
    let sum = 0;
    for (let start = 0; start < N; start += TILE) {
      tileA[y * TILE + x] = a[globalId.y * N + start + x]!;
      tileB[y * TILE + x] = b[(start + y) * N + globalId.x]!;
      barrier(); // Remove this, and run on the check engine.
      for (let k = 0; k < TILE; k++) {
        sum += tileA[y * TILE + k]! * tileB[k * TILE + x]!;
      }
      barrier();
    }
    c[globalId.y * N + globalId.x] = sum;
  },
);

const [left, right] = [new Float32Array(N * N), new Float32Array(N * N)];
for (let i = 0; i < N; i++) {
  for (let j = 0; j < N; j++) {
    left[i * N + j] = Math.sin((i * j) / 700);
    right[i * N + j] = Math.cos((i * j) / 500) / (1 + i / 16);
  }
}

const device = await openDevice();
const [a, b] = [device.upload(left), device.upload(right)];
const c = device.alloc(f32, N * N);

device.launch(matmul, { a, b, c }, { threads: [N, N] });

await show.heatmap('C = A × B', c, { width: N });
await show.table('The entries of C', c, { columns: N });
