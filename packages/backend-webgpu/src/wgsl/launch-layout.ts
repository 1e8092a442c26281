/** How a launch's sizes, views and scalars lie in its uniform, in words of four bytes. */
import { mayFail, type KernelIR } from '@lanewise/core/compiler';

/** The first group of this dispatch. The word after it is always 0, which the driver's compiler cannot know. */
export const FIRST_GROUP = 0;
export const THREADS = 4;
export const GROUPS = 8;
/** An offset and a length for each buffer, in elements. The scalars follow, and a `texel` if it may fail. */
export const VIEWS = 11;

/** A launch whose counts come from a buffer has a second uniform, with its sizes at the same places. */
export const GRID_BYTES = 48;
export const GRID_STRUCT = 'struct Grid { dispatch: vec4u, threads: vec3u, groups: vec3u }';

export const LAUNCH_BINDING = 0;
export const GRID_BINDING = 1;
export const FIRST_STORAGE_BINDING = 2;

/** It follows the `slots` of the buffers, and the binding of the tables. */
export function sitesBinding(slots: number): number {
  return FIRST_STORAGE_BINDING + slots + 1;
}

function bufferCount({ arrays }: KernelIR): number {
  return arrays.filter(({ space }) => space === 'buffer').length;
}

export function launchBytes(ir: KernelIR): number {
  return 16 * Math.ceil((VIEWS + 2 * bufferCount(ir) + ir.scalars.length + Number(mayFail(ir))) / 4);
}

export function launchStruct(ir: KernelIR): string[] {
  return [
    'struct Launch {',
    '  first: vec3u, zero: i32, threads: vec3u, groups: vec3u,',
    ...Array.from({ length: bufferCount(ir) }, (_, array) => `  offset${array}: u32, length${array}: i32,`),
    ...ir.scalars.map(({ element }, index) => `  scalar${index}: ${element === 'f32' ? 'f32' : 'i32'},`),
    ...(mayFail(ir) ? ['  texel: u32,'] : []),
    '}',
  ];
}
