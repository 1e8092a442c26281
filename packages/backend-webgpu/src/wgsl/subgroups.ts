/**
 * A kernel's subgroup is a run of consecutive threads, of the least size that the adapter picks for any shader.
 * WGSL does not say which threads share a hardware subgroup, so each group looks: if every run lies in order
 * within one, shuffles use the hardware, and otherwise they go through shared memory.
 */

export const SUBGROUP_PARAMETER = '@builtin(subgroup_invocation_id) lane: u32';

/** Needs `exchange`, a shared `i32` for each thread. */
export function shuffleFunction(size: number): string {
  return `fn shuffle(value: i32, source: i32, thread: u32, lane: u32, in_order: bool) -> i32 {
  if (in_order) { return subgroupShuffle(value, (lane & ~${size - 1}u) + u32(source)); }
  exchange[thread] = value;
  workgroupBarrier();
  let found = exchange[(thread & ~${size - 1}u) + u32(source)];
  workgroupBarrier();
  return found;
}`;
}

/** Needs `exchange` too. */
export function ballotFunction(size: number, threads: number): string {
  return `fn ballot(vote: bool, thread: u32, lane: u32, in_order: bool) -> i32 {
  if (in_order) { return i32(extractBits(subgroupBallot(vote)[lane >> 5], lane & ${32 - size}, ${size})); }
  exchange[thread] = i32(vote);
  workgroupBarrier();
  let first = thread & ~${size - 1}u;
  var bits = 0;
  for (var at = first; at < min(first + ${size}, ${threads}); at++) { bits |= exchange[at] << (at - first); }
  workgroupBarrier();
  return bits;
}`;
}

/** Defines `in_order`. Needs `disorder`, a shared atomic, and `agreed`, a shared `bool`. */
export function laneCheck(size: number): string[] {
  return [
    `let leader = subgroupShuffle(thread, lane & ~${size - 1}u);`,
    `if (leader != (thread & ~${size - 1}u) || ((lane ^ thread) & ${size - 1}u) != 0) { atomicStore(&disorder, 1); }`,
    'workgroupBarrier();',
    'if (thread == 0) { agreed = atomicLoad(&disorder) == 0; }',
    'let in_order = workgroupUniformLoad(&agreed);',
  ];
}
