/** Three-vectors for kernels, kept in arrays as x, y and z side by side. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export const vec3 = {
  load: (array: { readonly [index: number]: number }, i: number): Vec3 => ({
    x: array[3 * i]!,
    y: array[3 * i + 1]!,
    z: array[3 * i + 2]!,
  }),
  store(array: { [index: number]: number }, i: number, { x, y, z }: Vec3): void {
    array[3 * i] = x;
    array[3 * i + 1] = y;
    array[3 * i + 2] = z;
  },
  plus: (a: Vec3, b: Vec3): Vec3 => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z }),
  minus: (a: Vec3, b: Vec3): Vec3 => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z }),
  times: (a: Vec3, b: Vec3): Vec3 => ({ x: a.x * b.x, y: a.y * b.y, z: a.z * b.z }),
  scaled: (a: Vec3, factor: number): Vec3 => ({ x: a.x * factor, y: a.y * factor, z: a.z * factor }),
  dot: (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z,
  cross: (a: Vec3, b: Vec3): Vec3 => ({
    x: a.y * b.z - a.z * b.y,
    y: a.z * b.x - a.x * b.z,
    z: a.x * b.y - a.y * b.x,
  }),
  normalised(a: Vec3): Vec3 {
    return this.scaled(a, 1 / Math.sqrt(this.dot(a, a)));
  },
};
