/** What a device gave for one thing, beside what JavaScript gives. */
export interface Answers {
  /** Such as `integers`. */
  readonly area: string;
  readonly found: ArrayLike<number>;
  readonly expected: readonly number[];
  /** The relative error that is allowed. The default is none. */
  readonly tolerance?: number;
}

/** Words for the first wrong answer, if there is one. */
export function mistakeIn({ area, found, expected, tolerance = 0 }: Answers): string | undefined {
  const at = expected.findIndex((right, i) => !(Math.abs(found[i]! - right) <= tolerance * Math.abs(right)));
  return at < 0 ? undefined : `${area} (answer ${at} is ${found[at]}, not ${expected[at]})`;
}
