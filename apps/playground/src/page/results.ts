import type { Inspection } from '../protocol.js';
import { byId, element } from './dom.js';
import { CodePanel, KernelChoice } from './panels/code.js';
import { comparisonOf, type Entry } from './panels/comparison.js';
import { GraphPanel } from './panels/graph.js';
import { memoryOf } from './panels/memory.js';
import { ResultPanel } from './panels/result.js';
import { timelineOf } from './panels/timeline.js';
import { Tabs } from './tabs.js';

/** The half of the page that shows a run. */
export class Results {
  readonly output = new ResultPanel();
  readonly #kernels = new KernelChoice();
  readonly #panels = {
    Result: this.output,
    IR: new CodePanel('ir', 'The typed form that every backend starts from.', this.#kernels),
    WGSL: new CodePanel('wgsl', 'What WebGPU runs.', this.#kernels),
    CUDA: new CodePanel('cuda', 'What NVRTC compiles, in Node.', this.#kernels),
    C: new CodePanel(
      'c',
      'What the native engine gives a C compiler, if it uses one, at 8 lanes.',
      this.#kernels,
    ),
    Graph: new GraphPanel(),
    Timeline: { root: element('div') },
    Memory: { root: element('div') },
    Compare: { root: element('div') },
  };
  readonly tabs = new Tabs(byId('tabs'), byId('panels'), this.#panels);

  inspect({ listings, graphs, profile, memory }: Inspection = { listings: [], graphs: [] }): void {
    this.#kernels.offer(listings);
    this.#panels.Graph.show(graphs);
    this.#panels.Timeline.root.replaceChildren(...timelineOf(profile));
    this.#panels.Memory.root.replaceChildren(...memoryOf(memory));
  }

  compare(entries: readonly Entry[]): void {
    this.#panels.Compare.root.replaceChildren(...comparisonOf(entries));
  }

  /** On a phone, the results are under the editor. */
  scrollIntoView(): void {
    byId('panels').parentElement!.scrollIntoView({ block: 'nearest' });
  }

  clear(): void {
    this.output.clear('Press Run, or Ctrl+Enter.');
    this.inspect();
    this.compare([]);
  }
}
