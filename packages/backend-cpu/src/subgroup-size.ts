/** CUDA's warp, whatever the width of a vector, so that a kernel gives one answer on every processor. */
export const SUBGROUP_SIZE = 32;
