/** The low half of a command's header word, as `CommandKind` in `addon/commands.h`. */
export const KINDS = {
  launch: 0,
  threads: 1,
  groups: 2,
  copy: 3,
  fill: 4,
  write: 5,
  tiles: 6,
  graph: 7,
  jump: 8,
  choose: 9,
  test: 10,
  join: 11,
  release: 12,
} as const;

/** Copies and fills are kernels whose items are pieces of this size, so that large ones use every worker. */
export const PIECE_BYTES = 4096;

/** A loop counts its passes modulo this, so it never gets here. */
export const NO_LIMIT = 2 ** 31;
