/** Decides which commands run tile by tile. It keeps what it finds, since recordings repeat themselves. */
import { usesBarriers, writtenArrays, type Triple } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { LaunchCommand, Region } from '@lanewise/runtime';
import type { Address, LoadedKernel, TiledCommand, TilesCommand } from '../commands/batch-encoder.js';
import { PIECE_BYTES } from '../commands/kinds.js';
import { bandsOf, type Bands, type Grid } from './bands.js';
import { Tracer, type Extent } from './footprint.js';
import { indexCodeOf, mayRunInBands, type IndexCode } from './index-code.js';
import { BAND_BYTES, BYTES_PER_STATEMENT, LARGE_BYTES, LIVE_BYTES } from './sizes.js';
import { planWavefront, type Banded, type Wavefront } from './wavefront.js';

type Launch = LaunchCommand<Address, LoadedKernel>;

/** The most commands in a wavefront. */
export const MAX_DEPTH = 32;

/** A kernel that computes for longer than this does not wait for memory. */
const MAX_CYCLES_PER_BYTE = 1;
/** Few threads touch little of a large buffer. */
const MAX_BYTES_PER_THREAD = 512;
/** A launch this short holds nothing up. */
const TRIFLING_CYCLES = 10_000;

/** Planning is counted in traced statements, and commands pay for it by their size. What is not paid for is not tiled. */
const [STATEMENTS_PER_TRACE, STATEMENTS_PER_BAND] = [48, 16];
const MAX_SAVINGS = 2 ** 20;
/** For one run. It keeps the tables within some megabytes. */
const MAX_EARNINGS = 2 ** 24;

/** The entries that a cache holds before it starts afresh. */
const MAX_KEPT = 256;

function keep<T>(cache: Map<string, T>, key: string, value: T): T {
  if (cache.size >= MAX_KEPT) cache.clear();
  cache.set(key, value);
  return value;
}

export function regionsOf(command: TiledCommand): readonly Region<Address>[] {
  if (command.kind === 'launch') return command.buffers;
  return command.kind === 'copy' ? [command.target, command.source] : [command.target];
}

/** A quick guess at what it touches. */
function likelyBytes(command: TiledCommand): number {
  const bound = regionsOf(command).reduce((sum, { bytes }) => sum + bytes, 0);
  if (command.kind !== 'launch') return bound;
  return Math.min(
    bound,
    command.threads.reduce((all, count) => all * count, MAX_BYTES_PER_THREAD),
  );
}

/** Whether it is short, or else bound by memory. */
export function isStreaming(command: TiledCommand): boolean {
  if (command.kind !== 'launch') return true;
  const { span, itemCycles } = command.program.item;
  const total = command.threads.reduce(
    (all, count, axis) => all * Math.ceil(count / span[axis]!),
    itemCycles,
  );
  return total <= TRIFLING_CYCLES + MAX_CYCLES_PER_BYTE * likelyBytes(command);
}

function transferGrid(command: Exclude<TiledCommand, Launch>): Grid {
  return {
    span: [PIECE_BYTES, 1, 1],
    axes: [0, 1, 2],
    threads: [command.target.bytes, 1, 1],
    group: [1, 1, 1],
    trace: ([along]) =>
      regionsOf(command).map((_, buffer) => ({
        buffer,
        start: along!.low,
        end: along!.high + 1,
        writes: !buffer,
      })),
  };
}

/** What is known of one kernel. */
interface Study {
  readonly written: ReadonlySet<number>;
  /** Where threads meet, one may load for itself what another would have shared with it. */
  readonly group: Triple;
  /** For each choice of the buffers to trace. */
  readonly codes: Map<string, IndexCode & { readonly id: number }>;
}

function studyOf({ ir, item }: LoadedKernel): Study | undefined {
  if (item.strays || !mayRunInBands(ir)) return undefined;
  return { written: writtenArrays(ir), group: usesBarriers(ir) ? ir.workgroup : [1, 1, 1], codes: new Map() };
}

type Keyed<T> = T & { readonly key: string };

/** One for each engine. */
export class Planner {
  readonly #workers: number;
  readonly #largeBytes: number;
  readonly #studies = new WeakMap<LoadedKernel, Study | undefined>();
  readonly #bands = new Map<string, Bands | undefined>();
  readonly #wavefronts = new Map<string, Wavefront | undefined>();
  #codes = 0;
  #savings = MAX_SAVINGS;

  constructor(workers: number) {
    this.#workers = workers;
    // More cores have more cache, and each needs a stretch that is longer than its seams.
    this.#largeBytes = Math.max(LARGE_BYTES, 2 * LIVE_BYTES * workers);
  }

  /** Whether it may be worth starting a wavefront with. */
  isLarge(command: TiledCommand): boolean {
    return likelyBytes(command) >= this.#largeBytes && isStreaming(command);
  }

  /** Gives commands that do the same as `run`, whose own are all streaming. */
  *plan(run: readonly TiledCommand[]): Steps<(TiledCommand | TilesCommand)[]> {
    const earned = run.reduce((sum, command) => sum + likelyBytes(command), 0) / BYTES_PER_STATEMENT;
    this.#savings = Math.min(this.#savings, MAX_SAVINGS) + Math.min(earned, MAX_EARNINGS);
    const planned: (TiledCommand | TilesCommand)[] = [];
    const ahead: (Keyed<Banded> | undefined)[] = [];
    for (let next = 0, depth = 1; next < run.length; next += depth, ahead.splice(0, depth)) {
      if (isDue()) yield;
      const leads = next + 1 < run.length && this.isLarge(run[next]!);
      const most = leads ? Math.min(MAX_DEPTH, run.length - next) : 0;
      while (ahead.length < most && (ahead.length === 0 || ahead.at(-1)))
        ahead.push(yield* this.banded(run[next + ahead.length]!));
      const wavefront = leads ? yield* this.#wavefront(ahead.filter((one) => one !== undefined)) : undefined;
      depth = wavefront?.depth ?? 1;
      const commands = run.slice(next, next + depth);
      planned.push(
        ...(wavefront?.phases.map((table) => ({ kind: 'tiles' as const, commands, table })) ?? commands),
      );
    }
    return planned;
  }

  *#wavefront(commands: readonly Keyed<Banded>[]): Steps<Wavefront | undefined> {
    if (commands.length < 2 || commands[0]!.bytes < this.#largeBytes) return undefined;
    const key = commands.map((command) => command.key).join(';');
    if (this.#wavefronts.has(key) || this.#savings < 0) return this.#wavefronts.get(key);
    const wavefront = yield* planWavefront(commands, this.#workers);
    this.#savings -= STATEMENTS_PER_BAND * commands[0]!.list.length * (1 + (wavefront?.depth ?? 1));
    return keep(this.#wavefronts, key, wavefront);
  }

  /** Its key is the same for two commands only if they have the same bands, on the same bytes. */
  *banded(command: TiledCommand): Steps<Keyed<Banded> | undefined> {
    const regions = regionsOf(command);
    const found =
      command.kind === 'launch'
        ? yield* this.#launchGrid(command)
        : { ...transferGrid(command), key: command.kind };
    if (!found) return undefined;
    const key = `${found.key} ${regions.map(({ bytes }) => bytes).join()}`;
    const isKnown = this.#bands.has(key) || this.#savings < 0;
    const bands = isKnown ? this.#bands.get(key) : keep(this.#bands, key, yield* bandsOf(found));
    return (
      bands && {
        ...bands,
        regions,
        key: `${key} ${regions.map(({ memory, offset }) => memory + offset).join()}`,
      }
    );
  }

  *#launchGrid(launch: Launch): Steps<Keyed<Grid> | undefined> {
    const { program, buffers, scalars, threads } = launch;
    const { ir } = program;
    if (!this.#studies.has(program)) this.#studies.set(program, studyOf(program));
    const study = this.#studies.get(program);
    if (!study) return undefined;
    // All of a small input counts as read, so a launch is known again whichever of its elements it takes.
    const traced = buffers.map(({ bytes }, array) => bytes > BAND_BYTES || study.written.has(array));
    const untraced = buffers.flatMap(({ bytes: end }, buffer): Extent | [] =>
      traced[buffer] ? [] : { buffer, start: 0, end, writes: false },
    );
    const code =
      study.codes.get(traced.join()) ??
      keep(study.codes, traced.join(), { ...(yield* indexCodeOf(ir, traced)), id: ++this.#codes });
    const tracer = new Tracer(code, launch);
    return {
      ...program.item,
      threads,
      group: study.group,
      key: `${code.id} ${threads.join()} ${code.scalars.map((index) => scalars[index]).join()}`,
      trace: (box) => {
        const before = tracer.work;
        const extents = tracer.trace(box);
        this.#savings -= STATEMENTS_PER_TRACE + tracer.work - before;
        return extents?.concat(untraced);
      },
    };
  }
}
