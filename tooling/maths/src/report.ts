/** Prints the table of docs/maths.md. Takes a number of samples, then any names of functions. */
import { samplePairs, worstError } from './accuracy.js';
import { FUNCTIONS } from './evaluate.js';

const [count = '1000000', ...names] = process.argv.slice(2);

console.log('| Function | f32 fused | f32 unfused | f64 fused | f64 unfused |\n|---|---|---|---|---|');
for (const op of FUNCTIONS.filter((name) => names.length === 0 || names.includes(name))) {
  const cells = (['f32', 'f64'] as const).flatMap((type) => {
    const pairs = samplePairs(op, type, Number(count));
    return (['fused', 'unfused'] as const).map((fusion) => {
      const { ulps, at } = worstError(op, type, fusion, pairs);
      const figure = (Math.ceil(ulps * 10) / 10).toFixed(type === 'f32' ? 1 : 0);
      return names.length > 0 ? `${figure} at ${at?.join(', ')}` : figure;
    });
  });
  console.log(`| \`${op === 'mod' ? '%' : op}\` | ${cells.join(' | ')} |`);
}
