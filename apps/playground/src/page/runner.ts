import type { Picture } from '../playground-module.js';
import type { Engine, Figure, Report, Timing } from '../protocol.js';
import { byId } from './dom.js';
import type { Editor } from './editor.js';
import { ENGINE_NAMES } from './engines.js';
import { formatMs } from './format.js';
import { COMPARED, type Entry } from './panels/comparison.js';
import { defaultPicture } from './pictures.js';
import type { Results } from './results.js';
import { Sandbox } from './sandbox.js';

type State = 'idle' | 'running' | 'animating' | 'finished' | 'failed' | 'stopped';

const summaryOf = ({ kernelMs, wallMs }: Timing): string =>
  `kernels ${formatMs(kernelMs)}, ${formatMs(wallMs)} in all`;

/** Runs what is in the editor, and keeps the results and the status line in step with it. */
export class Runner {
  picture: Picture | undefined;
  readonly #sandbox = new Sandbox();
  readonly #editor: Editor;
  readonly #results: Results;
  /** Counts runs, so that one that a later one has replaced says nothing more. */
  #latest = 0;

  constructor(editor: Editor, results: Results) {
    this.#editor = editor;
    this.#results = results;
  }

  /** Without `moves`, an animation ends after its first frame. */
  async run(engine: Engine, moves = true): Promise<void> {
    const { code, isCurrent } = this.#begin();
    const { output, tabs } = this.#results;
    const name = ENGINE_NAMES[engine];
    if (tabs.isSelected('Compare')) tabs.select('Result');
    this.#setStatus('running', `Running on ${name}…`);
    output.begin();
    this.#results.inspect();
    let stopNote = 'Stopped.';
    const hear = (report: Report): void => {
      if (report.type === 'log') output.print(report.text);
      else if (report.type === 'inspected') this.#results.inspect(report.inspection);
      else if (moves)
        this.#setStatus('animating', `Animating on ${name}. First frame: ${summaryOf(report.timing)}.`);
      else {
        stopNote = 'One frame, as your system asks for less motion. Press Run to animate.';
        this.stop();
      }
    };
    const outcome = await this.#sandbox.run(
      { code, engine, purpose: 'show' },
      { hear, draw: (figure) => output.draw(figure), picture: () => this.#picture() },
    );
    if (!isCurrent()) return;
    switch (outcome.type) {
      case 'finished':
        output.end("The program showed nothing. Import show from 'playground', or call console.log.");
        return this.#setStatus('finished', `Finished on ${name}: ${summaryOf(outcome.timing)}.`);
      case 'failed':
        output.end('The program failed before it showed anything. The reason is under the editor.');
        this.#setStatus('failed', `Failed on ${name}.`);
        return this.#editor.showProblem(outcome.problem, code);
      case 'stopped':
        output.end('The program was stopped before it showed anything.');
        return this.#setStatus('stopped', stopNote);
    }
  }

  async compare(hasGpu: boolean): Promise<void> {
    const { code, isCurrent } = this.#begin();
    const entries = COMPARED.map((engine) => ({
      engine,
      outcome: { type: engine === 'webgpu' && !hasGpu ? 'absent' : 'waiting' } as Entry['outcome'],
      figures: new Map<string, Figure>(),
    }));
    const waiting = (): typeof entries => entries.filter(({ outcome }) => outcome.type === 'waiting');
    this.#results.output.end('The program was stopped before it showed anything.');
    this.#results.tabs.select('Compare');
    for (const entry of waiting()) {
      const { engine, figures } = entry;
      entry.outcome = { type: 'running' };
      this.#setStatus('running', `Comparing: ${ENGINE_NAMES[engine]}…`);
      this.#results.compare(entries);
      const outcome = await this.#sandbox.run(
        { code, engine, purpose: 'compare' },
        {
          hear: () => {},
          draw: (figure) => figures.set(figure.title, figure),
          picture: () => this.#picture(),
        },
      );
      if (!isCurrent()) return;
      entry.outcome = outcome;
      if (outcome.type === 'failed' && outcome.problem.range) this.#editor.showProblem(outcome.problem, code);
      if (outcome.type !== 'stopped') continue;
      for (const later of waiting()) later.outcome = outcome;
      this.#results.compare(entries);
      return this.#setStatus('stopped', 'Stopped.');
    }
    this.#results.compare(entries);
    this.#setStatus('finished', 'Compared every backend here.');
  }

  stop(): void {
    this.#sandbox.stop();
  }

  /** For a new program. */
  clear(): void {
    this.#begin();
    this.#results.clear();
    this.#setStatus('idle', 'Ready.');
  }

  #begin(): { code: string; isCurrent: () => boolean } {
    const run = ++this.#latest;
    this.stop();
    this.#editor.clearProblem();
    this.#results.compare([]);
    return { code: this.#editor.code, isCurrent: () => run === this.#latest };
  }

  async #picture(): Promise<Picture> {
    return this.picture ?? defaultPicture();
  }

  #setStatus(state: State, text: string): void {
    Object.assign(byId('status'), { textContent: text }).dataset.state = state;
    byId('stop').ariaDisabled = String(state !== 'running' && state !== 'animating');
  }
}
