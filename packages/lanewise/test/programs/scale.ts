/** Prints 10 scaled by a kernel. Its text never changes, but the constant and the helper that it uses do. */
import { f32, helper, kernel, openDevice, output, type CpuOptions } from 'lanewise';

const {
  factor = 2,
  nested = 'same',
  ...options
} = JSON.parse(process.argv[2]!) as CpuOptions & {
  factor?: number;
  nested?: 'same' | 'negated';
};

const inner = {
  same: (value: number) => value,
  negated: (value: number) => -value,
}[nested];
const outer = helper({ uses: { inner } }, ({ inner }, value: number) => inner(value));
const scale = kernel(
  { name: 'scale', args: { x: output(f32) }, uses: { factor, outer } },
  ({ x }, { globalId, factor, outer }) => {
    x[globalId.x] = outer(x[globalId.x]!) * factor;
  },
);

const device = await openDevice({ engine: 'native', ...options });
const x = device.upload(new Float32Array([10]));
device.launch(scale, { x }, { threads: [1] });
console.log((await x.read())[0]);
