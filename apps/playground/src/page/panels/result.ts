import type { Figure } from '../../protocol.js';
import { element, hint } from '../dom.js';
import { FigureView } from '../figures/figure-view.js';
import type { Panel } from '../tabs.js';

/** What the program shows and prints. */
export class ResultPanel implements Panel {
  readonly root = element('div');
  readonly #views = new Map<string, FigureView>();
  readonly #console = element('pre', {
    className: 'console',
    role: 'log',
    ariaLabel: 'Console',
    tabIndex: 0,
  });

  /** The last result stays, dimmed, until there is a new one, so that the panel does not flash. */
  begin(): void {
    this.root.classList.add('stale');
  }

  draw(figure: Figure): void {
    this.#dropStale();
    let view = this.#views.get(figure.title);
    if (!view) {
      this.#views.set(figure.title, (view = new FigureView(figure.title)));
      this.root.append(view.root);
    }
    view.draw(figure);
  }

  print(text: string): void {
    this.#dropStale();
    if (!this.#console.isConnected) this.root.prepend(this.#console);
    this.#console.append(`${text}\n`);
  }

  /** `text` is for a run that showed nothing. */
  end(text: string): void {
    if (this.root.classList.contains('stale')) this.clear(text);
  }

  clear(text?: string): void {
    this.root.classList.remove('stale');
    this.#views.clear();
    this.#console.replaceChildren();
    this.root.replaceChildren(...(text ? [hint(text)] : []));
  }

  #dropStale(): void {
    if (this.root.classList.contains('stale')) this.clear();
  }
}
