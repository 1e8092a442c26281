import type { Original } from './presets.js';

const keyOf = ({ id }: Original): string => `lanewise-playground:${id}`;

/** The user's edits to each example and link. Where the browser refuses storage, they last as long as the page. */
export class Drafts {
  readonly #texts = new Map<string, string>();

  load(original: Original): string {
    try {
      return this.#texts.get(original.id) ?? localStorage.getItem(keyOf(original)) ?? original.code;
    } catch {
      return original.code;
    }
  }

  save(original: Original, code: string): void {
    this.#texts.set(original.id, code);
    try {
      if (code === original.code) localStorage.removeItem(keyOf(original));
      else localStorage.setItem(keyOf(original), code);
    } catch {
      // The map has it.
    }
  }
}
