/** What a program imports from `'playground'`. The worker supplies the values. */
import type { DeviceBuffer } from 'lanewise';

export type Data = DeviceBuffer | ArrayLike<number>;

/** Each call draws a figure, or replaces the one that has the same title. */
export interface Show {
  /** Bytes in the order red, green, blue, alpha, or one u32 for each pixel with red lowest. */
  image(title: string, pixels: Data, options: { readonly width: number }): Promise<void>;
  heatmap(title: string, values: Data, options: { readonly width: number }): Promise<void>;
  /** x and y in turns. Each axis goes from `-range` to `range`, and the default is 1. */
  points(title: string, positions: Data, options?: { readonly range?: number }): Promise<void>;
  plot(title: string, values: Data, options?: { readonly log?: boolean }): Promise<void>;
  table(title: string, values: Data, options?: { readonly columns?: number }): Promise<void>;
}

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Four bytes for each pixel: red, green, blue and alpha. */
  readonly pixels: Uint8ClampedArray;
}

export declare const show: Show;

/** Draws frame 0 now, and the later ones from the end of the program until Stop. */
export declare function animate(draw: (frame: number) => unknown): Promise<void>;

/** The picture that was dropped on the page, or else a photograph. */
export declare function loadPicture(): Promise<Picture>;
