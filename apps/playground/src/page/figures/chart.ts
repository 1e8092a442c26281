import { element } from '../dom.js';

export interface Chart {
  readonly label: string;
  /** Each is a run of joined points. Both coordinates go from 0 to 1, and y goes up. */
  readonly lines: readonly (readonly (readonly [number, number])[])[];
  /** Spread evenly along each axis, from its low end. */
  readonly xLabels: readonly string[];
  readonly yLabels: readonly string[];
}

const SVG = 'http://www.w3.org/2000/svg';

function pathThrough(className: string, lines: Chart['lines']): SVGElement {
  const path = document.createElementNS(SVG, 'path');
  // `h0` makes a dot of a run that has one point.
  const runs = lines.map(
    (line) => `M${line.map(([x, y]) => `${x.toFixed(4)} ${(1 - y).toFixed(4)}`).join('L')}h0`,
  );
  path.setAttribute('d', runs.join(''));
  path.classList.add(className);
  return path;
}

/** The labels are HTML, so that they keep their size while the lines stretch to any width. */
export function drawChart({ label, lines, xLabels, yLabels }: Chart): HTMLElement {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 1 1');
  svg.setAttribute('preserveAspectRatio', 'none');
  const levels = yLabels.map((_, index) => index / (yLabels.length - 1));
  const grid = levels.map((y) => [0, 1].map((x) => [x, y] as const));
  svg.append(pathThrough('grid', grid), pathThrough('line', lines));
  const axis = (className: string, labels: readonly string[]): HTMLElement =>
    element('div', { className }, ...labels.map((text) => element('span', {}, text)));
  const properties = { className: 'chart', role: 'img', ariaLabel: label };
  return element('div', properties, axis('y', yLabels), svg, axis('x', xLabels));
}
