import type { DeviceBuffer, Stream } from '@lanewise/runtime';
import { BufferHandle, viewOf, type Allocation, type Holdings, type View } from '@lanewise/runtime/internal';

type Data = Float32Array | Int32Array;

/** Data on the host, which is replaced and never changed. */
export interface Source {
  readonly data: Data | undefined;
}

/** An upload that submits keep up to date with its source. It lasts for as long as a recording names its memory. */
export class Mirror {
  readonly source: Source;
  /** What the source had when this was recorded. */
  readonly original: Data;
  readonly #view: View;
  readonly #open: (view: View) => DeviceBuffer;
  #shown: Data;

  constructor(buffer: DeviceBuffer, source: Source) {
    const [context, { type }] = [BufferHandle.contextOf(buffer), buffer];
    this.source = source;
    this.original = this.#shown = source.data!;
    this.#view = viewOf(buffer, 'The buffer');
    this.#open = (view) => new BufferHandle(context, type, view);
  }

  show(stream: Stream, data: Data): void {
    if (data === this.#shown) return;
    using buffer = this.#open(this.#view);
    stream.write(buffer, data);
    this.#shown = data;
  }
}

/** By memory, so that it is found through any queue that passes its commands on to a recorder. */
const mirrorOf = new WeakMap<Allocation, Mirror>();

/** `buffer` has the source's data now, and only recordings may use it. */
export function keepUpToDate(buffer: DeviceBuffer, source: Source): void {
  mirrorOf.set(viewOf(buffer, 'The buffer').allocation, new Mirror(buffer, source));
}

/** Those of one recording. Data that a source had in turn while it was made stays, until the source changes again. */
export class Mirrors {
  readonly #all: Mirror[] = [];
  readonly #recorded = new Set<Data | undefined>();
  readonly #outdated: ReadonlySet<Mirror>;

  /** `outdated` came by nesting, and had already been overtaken then. */
  constructor({ footprint }: Holdings, outdated: ReadonlySet<Mirror>) {
    this.#outdated = outdated;
    for (const { allocation } of footprint.keys()) {
      const mirror = mirrorOf.get(allocation);
      if (!mirror) continue;
      this.#all.push(mirror);
      this.#recorded.add(mirror.original);
    }
  }

  get outdated(): Mirror[] {
    return this.#all.filter((mirror) => this.#isOutdated(mirror));
  }

  refresh(stream: Stream): void {
    for (const mirror of this.#all)
      mirror.show(stream, this.#isOutdated(mirror) ? mirror.source.data! : mirror.original);
  }

  #isOutdated(mirror: Mirror): boolean {
    return !this.#recorded.has(mirror.source.data) || this.#outdated.has(mirror);
  }
}
