/** ‖b − A u‖ / ‖b‖ in float64, where A is the five-point Laplacian with zeros beyond the border. */
export function relativeResidual(side: number, b: ArrayLike<number>, u: ArrayLike<number>): number {
  const at = (x: number, y: number): number =>
    x >= 0 && x < side && y >= 0 && y < side ? u[y * side + x]! : 0;
  let [residual, size] = [0, 0];
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const wanted = b[y * side + x]!;
      residual += (wanted - (4 * at(x, y) - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1))) ** 2;
      size += wanted ** 2;
    }
  }
  return Math.sqrt(residual / size);
}
