/** The low half of a command's header word, as `CommandKind` in `addon/commands.h`. */
export const KINDS = {
  launch: 0,
  threads: 1,
  groups: 2,
  copy: 3,
  fill: 4,
  write: 5,
  graph: 6,
  jump: 7,
  choose: 8,
  test: 9,
  join: 10,
  release: 11,
} as const;

/** A loop counts its passes modulo this, so it never gets here. */
export const NO_LIMIT = 2 ** 31;
