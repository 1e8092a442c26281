/** Gives the name that was kept for `key`, or else calls `measure` and keeps that. A kept name is one of `names`. */
export type Remember = (
  key: readonly string[],
  names: readonly string[],
  measure: () => Promise<string>,
) => Promise<string>;
