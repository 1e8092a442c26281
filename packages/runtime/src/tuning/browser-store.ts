import type { Remember } from './store.js';

/** A page has no disk cache, so a choice lasts as long as its device. */
export const remember: Remember = (_key, _names, measure) => measure();
