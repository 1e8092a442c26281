import type { Graph } from '../../protocol.js';
import { element, hint } from '../dom.js';
import type { Panel } from '../tabs.js';

/** Graphviz works on the page's thread, and slows down steeply with size. */
const MAX_COMMANDS = 200;
const FONT = { fontname: 'Helvetica', fontsize: 12 };
const STYLE = {
  graphAttributes: { ...FONT, bgcolor: 'transparent', color: '#adb5c9', style: 'rounded', ranksep: 0.35 },
  nodeAttributes: { ...FONT, style: 'filled,rounded', fillcolor: '#e4eaff', color: '#3b5bdb' },
  edgeAttributes: { color: '#565f78', arrowsize: 0.7 },
};

async function pictureOf({ name, commands, dot }: Graph): Promise<HTMLElement> {
  if (commands > MAX_COMMANDS)
    return hint(`It has ${commands} commands, and up to ${MAX_COMMANDS} are drawn.`);
  try {
    const graphviz = await (await import('@viz-js/viz')).instance();
    const svg = graphviz.renderString(dot, { format: 'svg', ...STYLE });
    // As an image, an SVG can run nothing and link nowhere, whatever its labels say.
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    return element(
      'div',
      { className: 'graph', tabIndex: 0 },
      element('img', { src, alt: `The graph of ${name}` }),
    );
  } catch (error) {
    return hint(`Graphviz could not draw it: ${(error as Error).message}`);
  }
}

export class GraphPanel implements Panel {
  readonly root = element('div');
  #undrawn: readonly Graph[] | undefined = [];

  show(graphs: readonly Graph[]): void {
    this.#undrawn = graphs;
    if (!this.root.hidden) this.reveal();
  }

  reveal(): void {
    const graphs = this.#undrawn;
    if (!graphs) return;
    this.#undrawn = undefined;
    const figures = graphs.map((graph) => {
      const waiting = hint('Drawing…');
      void pictureOf(graph).then((picture) => waiting.replaceWith(picture));
      return element('figure', {}, waiting);
    });
    const about =
      graphs.length > 0
        ? 'An arrow leads to a command that waits for another. A dotted one leads into the body of a loop or a branch.'
        : 'Run a program that launches or records commands, and their graph appears here.';
    this.root.replaceChildren(hint(about), ...figures);
  }
}
