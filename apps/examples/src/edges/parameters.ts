// The detector works in integers, so that every device finds exactly the same pixels.

/** A Gaussian of σ = √2, in 256ths. */
export const TAPS = [1, 8, 27, 56, 72, 56, 27, 8, 1];
export const RADIUS = 4;

/** Whether a slope is within 22.5° of level. With 12/29 for that tangent, both products fit in 16 bits. */
export const isShallow = (rise: number, run: number): boolean => 29 * rise <= 12 * run;

/** The direction of a gradient. */
export const ACROSS = 0;
export const DOWN = 1;
export const DOWN_RIGHT = 2;
export const DOWN_LEFT = 3;

/** What thinning makes of a pixel. A weak one is an edge only if it is joined to a strong one. */
export const NONE = 0;
export const WEAK = 1;
export const STRONG = 2;

/** A gradient's strength is its squared length. Its level is about the height, in grey levels, of a step as steep. */
export const LEVELS = 256;
export const LEVEL_SHIFT = 2;

/** A tall picture has its levels counted in only some rows, this far apart. */
export const sampleGap = (height: number): number => Math.min(Math.ceil(height / 64), 8);

/** The high threshold is the level that this share of the counted pixels does not exceed. */
export const QUIET_SHARE = 0.92;
/** In a picture that is mostly flat, that level would be noise. */
export const LEAST_HIGH_LEVEL = 12;

/** The low threshold is 0.4 of the high one. */
export const lowLevel = (high: number): number => Math.floor((2 * high) / 5);
