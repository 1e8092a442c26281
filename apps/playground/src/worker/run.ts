import * as lanewise from 'lanewise';
import * as kernels from 'lanewise/kernels';
import type * as playground from '../playground-module.js';
import type { Graph, Inspection, Job, Timing } from '../protocol.js';
import { DeviceWatch, type DeviceReport } from './device-watch.js';
import { graphOf, listingOf } from './listings.js';
import type { PageLink } from './page-link.js';
import { PlainBackend } from './plain/backend.js';
import { PlainFunctions } from './plain/functions.js';
import type { Modules, Script } from './script.js';
import { createShow } from './show.js';
import type { Place } from './text-positions.js';

const MAX_LISTINGS = 32;
const MAX_GRAPHS = 8;

/** One run of a program, with the modules that it imports. */
export class Run {
  readonly definitions = new Map<string, Place | undefined>();
  /** What the program gave to `animate`. */
  drawFrame: ((frame: number) => unknown) | undefined;
  readonly #script: Script;
  readonly #job: Job;
  readonly #page: PageLink;
  readonly #plain: PlainFunctions | undefined;
  readonly #kernels = new Set<lanewise.Kernel>();
  readonly #graphs: Graph[] = [];
  readonly #unfinished = new Set<Promise<void>>();
  #watch: Promise<DeviceWatch> | undefined;
  #report: DeviceReport | undefined;

  constructor(script: Script, job: Job, page: PageLink) {
    this.#script = script;
    this.#job = job;
    this.#page = page;
    this.#plain = job.engine === 'javascript' ? new PlainFunctions() : undefined;
  }

  /** Ends when the program has, with its first frame and all of its queued work. */
  async start(): Promise<Timing> {
    const start = performance.now();
    await this.#script.run(this.#modules());
    await this.settle();
    const watch = await this.#watch;
    this.#report = await watch?.finish();
    const kernelMs = (this.#report?.profile?.spans ?? [])
      .filter(({ kind }) => kind === 'launch' || kind === 'launch-indirect' || kind === 'graph')
      .reduce((sum, { durationMs }) => sum + durationMs, 0);
    return { device: watch?.device.info.name ?? '', kernelMs, wallMs: performance.now() - start };
  }

  /** Waits for the figures that the program did not await. */
  async settle(): Promise<void> {
    for (const drawing of this.#unfinished) await drawing;
  }

  /** Throws for an invalid kernel that nothing launched. */
  checkKernels(): void {
    for (const kernel of this.#kernels) lanewise.emit(kernel, 'ir');
  }

  inspect(): Inspection {
    const graphs = [...this.#graphs, ...(this.#report?.graphs ?? [])];
    return { ...this.#report, graphs, listings: Array.from(this.#kernels, listingOf) };
  }

  async close(): Promise<void> {
    await (await this.#watch)?.device.dispose();
  }

  #noteKernel(kernel: lanewise.Kernel): void {
    if (this.#kernels.size < MAX_LISTINGS) this.#kernels.add(kernel);
  }

  /** The page chooses the device, so that one program runs on each. */
  async #open({ backend, engine, memoryLimit }: lanewise.OpenOptions): Promise<DeviceWatch> {
    if (backend ?? engine) console.warn('The playground chooses the backend and the engine: see "Run on".');
    const chosen = this.#job.engine;
    const device = await lanewise.openDevice({
      memoryLimit,
      ...(chosen === 'javascript'
        ? { backend: new PlainBackend(this.#plain!) }
        : chosen === 'webgpu'
          ? { backend: chosen }
          : { engine: chosen }),
    });
    if (chosen === 'wasm') for (const note of device.info.notes) console.warn(note);
    return new DeviceWatch(device, (kernel) => this.#noteKernel(kernel));
  }

  #modules(): Modules {
    const watched: Pick<
      typeof lanewise,
      'kernel' | 'helper' | 'openDevice' | 'record' | 'createCommandBuffer'
    > = {
      kernel: (definition, body) => {
        const kernel = (this.#plain ?? lanewise).kernel(definition, body);
        const place = this.#script.placeInStack(new Error().stack ?? '');
        this.definitions.set(`kernel ${JSON.stringify(kernel.name)}`, place);
        this.#noteKernel(kernel);
        return kernel;
      },
      helper: (definition, body) => (this.#plain ?? lanewise).helper(definition, body),
      openDevice: async (options = {}) => (await (this.#watch ??= this.#open(options))).device,
      record: (...args) => this.#noteGraph(lanewise.record(...args)),
      createCommandBuffer: (...args) => {
        const commands = lanewise.createCommandBuffer(...args);
        const finalize = commands.finalize.bind(commands);
        commands.finalize = () => {
          finalize();
          this.#noteGraph(commands);
        };
        return commands;
      },
    };
    const own: typeof playground = {
      show: createShow((figure) => this.#page.ask({ type: 'draw', figure }), this.#unfinished),
      loadPicture: () => this.#page.ask({ type: 'picture' }),
      animate: (draw) => {
        if (this.drawFrame) throw new Error('A program has one animation. Draw every figure in that one.');
        this.drawFrame = draw;
        const first: Promise<void> = Promise.resolve(draw(0)).then(() => void this.#unfinished.delete(first));
        this.#unfinished.add(first);
        return first;
      },
    };
    return { lanewise: { ...lanewise, ...watched }, 'lanewise/kernels': kernels, playground: own };
  }

  #noteGraph(commands: lanewise.CommandBuffer): lanewise.CommandBuffer {
    if (this.#graphs.length < MAX_GRAPHS) this.#graphs.push(graphOf(commands));
    return commands;
  }
}
