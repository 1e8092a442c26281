export const IMPORTS = `import { f32, f64, helper, i32, input, kernel, openDevice, output, record } from 'lanewise';
import { animate, show } from 'playground';
const device = await openDevice();
`;

/** Runs `body` in eight threads, and shows `y`. */
export const overEight = (body: string, name = 'eight') => `${IMPORTS}
const k = kernel({ name: ${JSON.stringify(name)}, args: { y: output(i32) }, workgroup: [8] }, ({ y }, { globalId: { x } }): void => {
  ${body}
});
const y = device.alloc(i32, 8);
device.launch(k, { y }, { threads: [8] });
await show.table('y', y);`;

export const SQUARES = overEight('y[x] = x * x;', 'squares');
export const SQUARES_ROW = ['0', '0', '1', '4', '9', '16', '25', '36', '49'];
