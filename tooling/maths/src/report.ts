/** Prints the table of docs/maths.md, or with names of functions, their rows and worst arguments. */
import { parseArgs } from 'node:util';
import { openDevice } from 'lanewise';
import { samplePairs, worstError } from './accuracy.js';
import { FUNCTIONS, isUnary, type Pair } from './evaluate.js';
import { worstArguments } from './sweep.js';
import { worstErrorOn } from './webgpu.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    step: { type: 'string', default: '1' },
    'unfused-step': { type: 'string', default: '61' },
  },
});
const [count = '100000', ...names] = positionals;
await using native = await openDevice({ engine: 'native' });
await using wasm = await openDevice({ engine: 'wasm' });
await using gpu = await openDevice({ backend: 'webgpu' });

function cell({ ulps, at }: { ulps: number; at: Pair | undefined }, digits: number): string {
  const figure = (Math.ceil(ulps * 10) / 10).toFixed(digits);
  return names.length > 0 && at ? `${figure} at ${at.join(', ')}` : figure;
}

console.log(
  '| Function | f32 fused | f32 unfused | f32 lavapipe | f64 fused | f64 unfused |\n|---|---|---|---|---|---|',
);
for (const op of FUNCTIONS.filter((name) => names.length === 0 || names.includes(name))) {
  const doubles = samplePairs(op, 'f64', Number(count));
  const swept = isUnary(op)
    ? [
        ...(await worstArguments(native, op, Number(options.step))),
        ...(await worstArguments(wasm, op, Number(options['unfused-step']))),
      ]
    : [];
  const singles = [...samplePairs(op, 'f32', Number(count)), ...swept];
  const cells = [
    cell(worstError(op, 'f32', 'fused', singles), 1),
    cell(worstError(op, 'f32', 'unfused', singles), 1),
    cell(await worstErrorOn(gpu, op, singles), 1),
    cell(worstError(op, 'f64', 'fused', doubles), 0),
    cell(worstError(op, 'f64', 'unfused', doubles), 0),
  ];
  console.log(`| \`${op === 'mod' ? '%' : op}\` | ${cells.join(' | ')} |`);
}
