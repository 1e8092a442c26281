import { helper } from 'lanewise';

export const square = (v: number) => v ** 2;

export const distance = helper({ uses: { square } }, ({ square }, dx: number, dy = 0) => {
  function sumOfSquares(...parts: number[]) {
    let total = 0.0;
    for (const part of parts) total += square(part);
    return total;
  }
  return Math.sqrt(sumOfSquares(dx, dy));
});
