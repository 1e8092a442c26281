import type { Figure } from '../../protocol.js';
import { element, table } from '../dom.js';
import { formatCount, formatNumber } from '../format.js';
import { paint } from './paint.js';
import { drawPlot } from './plot.js';

const MAX_ROWS = 64;
const MAX_COLUMNS = 16;

const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** One titled figure. An animation paints the same canvas again and again. */
export class FigureView {
  readonly root = element('figure');
  readonly #canvas = element('canvas', { role: 'img' });
  readonly #detail = element('span');
  #content: HTMLElement = this.#canvas;

  constructor(title: string) {
    this.#canvas.ariaLabel = title;
    this.root.append(element('figcaption', {}, element('strong', {}, title), this.#detail), this.#content);
  }

  draw(figure: Figure): void {
    if (figure.kind === 'table') this.#tabulate(figure);
    else if (figure.kind === 'plot') this.#set(drawPlot(figure), figure.log ? 'logarithmic scale' : '');
    else this.#set(this.#canvas, paint(this.#canvas, figure));
  }

  #tabulate({ title, values, columns }: Figure & { kind: 'table' }): void {
    const rows = Math.ceil(values.length / columns);
    const shownColumns = upTo(Math.min(columns, values.length, MAX_COLUMNS));
    const cells = upTo(Math.min(rows, MAX_ROWS)).map((row) => {
      const line = values.subarray(row * columns, row * columns + shownColumns.length);
      return [String(row), ...Array.from(line, (value) => formatNumber(value))];
    });
    const isCut = cells.length * shownColumns.length < values.length;
    const detail = isCut
      ? `the first ${cells.length} × ${shownColumns.length} of ${formatCount(rows)} × ${formatCount(columns)}`
      : `${values.length} values`;
    this.#set(table(title, ['Row', ...shownColumns.map(String)], cells), detail);
  }

  #set(content: HTMLElement, detail: string): void {
    if (content !== this.#content) this.#content.replaceWith(content);
    this.#content = content;
    this.#detail.textContent = detail;
  }
}
