/**
 * WGSL functions for what its own leave open. They work on bits, as a driver may assume that there are no NaNs
 * or infinities, and may flush subnormals.
 */
const FUNCTIONS = {
  pin: `fn pin(a: f32, zero: i32) -> f32 { return bitcast<f32>(bitcast<i32>(a) | zero); }`,

  is_nan: `fn is_nan(a: f32) -> bool { return (bitcast<i32>(a) & 0x7fffffff) > 0x7f800000; }`,

  div_i32: `fn div_i32(a: i32, b: i32) -> i32 { return select(a / b, 0, b == 0); }`,
  div_u32: `fn div_u32(a: u32, b: u32) -> u32 { return select(a / b, 0, b == 0); }`,

  // Some drivers give a remainder with the sign of the divisor.
  rem_i32: `fn rem_i32(a: i32, b: i32) -> i32 { return select(a - a / b * b, 0, b == 0); }`,
  rem_u32: `fn rem_u32(a: u32, b: u32) -> u32 { return a % b; }`,

  // A GPU's 41 / 41 may fall short of 1. This gives the nearest whole number wherever that is the exact quotient.
  div_whole: `fn div_whole(a: f32, b: f32) -> f32 {
  let quotient = a / b;
  let whole = round(quotient);
  let digits = (bitcast<vec3u>(vec3f(a, b, whole)) & vec3u(0x7fffff)) | vec3u(0x800000);
  let dropped = (digits.y * digits.z) << select(9u, 8u, digits.x < digits.y);
  return select(quotient, whole, (whole * b == a) & (dropped == 0));
}`,

  min_f32: extreme('min', 'max'),
  max_f32: extreme('max', 'min'),

  // WGSL's own conversions stop at the last integer that an f32 can hold.
  to_i32: `fn to_i32(a: f32) -> i32 {
  let bits = bitcast<i32>(a);
  let size = bits & 0x7fffffff;
  return select(i32(a), select(0x7fffffff ^ (bits >> 31), 0, size > 0x7f800000), size >= 0x4f000000);
}`,

  to_u32: `fn to_u32(a: f32) -> i32 {
  let bits = bitcast<u32>(a);
  return select(i32(u32(a)), select(-1, 0, bits > 0x7f800000), bits >= 0x4f800000);
}`,

  wrap_to_i32: `fn wrap_to_i32(a: f32) -> i32 {
  let bits = bitcast<i32>(a);
  let shift = ((bits >> 23) & 255) - 150;
  let digits = (bits & 0x7fffff) | 0x800000;
  let size = select(digits >> u32(min(-shift, 31)), select(digits << u32(shift), 0, shift > 31), shift >= 0);
  return select(size, -size, bits < 0);
}`,

  // Long division of the significands, eight bits at a time.
  mod_f32: `fn mod_f32(a: f32, b: f32) -> f32 {
  let x = bitcast<u32>(a) & 0x7fffffff;
  let y = bitcast<u32>(b) & 0x7fffffff;
  var size = x;
  if (x >= 0x7f800000 || y > 0x7f800000 || y == 0) {
    size = 0x7fc00000;
  } else if (x >= y) {
    let high = max(x >> 23, 1) - 1;
    let low = max(y >> 23, 1) - 1;
    let divisor = y - (low << 23);
    var rest = x - (high << 23);
    var left = high - low;
    loop {
      let bits = min(left, 8);
      rest = (rest << bits) % divisor;
      left -= bits;
      if (left == 0) { break; }
    }
    let shift = min(countLeadingZeros(rest) - 8, low);
    size = select((rest << shift) + ((low - shift) << 23), 0, rest == 0);
  }
  return bitcast<f32>(size | (bitcast<u32>(a) & 0x80000000));
}`,
};

/** Floats order as their bits do, except that two negative ones order the other way. */
function extreme(name: string, opposite: string): string {
  return `fn ${name}_f32(a: f32, b: f32) -> f32 {
  let x = bitcast<i32>(a);
  let y = bitcast<i32>(b);
  let chosen = select(${name}(x, y), ${opposite}(x, y), (x & y) < 0);
  return bitcast<f32>(select(chosen, 0x7fc00000, max(x & 0x7fffffff, y & 0x7fffffff) > 0x7f800000));
}`;
}

export type FunctionName = keyof typeof FUNCTIONS;

/** The functions that one shader calls. */
export class Functions {
  readonly #called = new Set<FunctionName>();

  call(name: FunctionName, ...args: string[]): string {
    this.#called.add(name);
    return `${name}(${args.join(', ')})`;
  }

  get definitions(): string[] {
    return [...this.#called].map((name) => FUNCTIONS[name]);
  }
}
