import { EditorState } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  lineNumbers,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view';
import type { ListedTarget, Listing } from '../../protocol.js';
import { element, hint } from '../dom.js';
import type { Panel } from '../tabs.js';

/** The four languages are alike enough for one pattern. Each group is named for its class. */
const TOKENS = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*.*?\*/)`,
    String.raw`(?<string>"(?:[^"\\]|\\.)*")`,
    String.raw`(?<keyword>[@#]\w+|\b(?:__\w+__|kernel|fn|let|var|const|if|else|for|while|do|loop|break|continue|return|goto|struct|static|inline|extern|typedef|load|store|barrier)\b)`,
    String.raw`(?<typeName>\b(?:[fiu](?:8|16|32|64)|vec[234]\w?|array|bool|void|char|int|long|unsigned|float|double)\b)`,
    String.raw`(?<number>\b\d[\w.]*)`,
  ].join('|'),
  'g',
);

const matcher = new MatchDecorator({
  regexp: TOKENS,
  decoration: ({ groups = {} }) =>
    Decoration.mark({ class: `tok-${Object.keys(groups).find((name) => groups[name])}` }),
});

const highlighting = ViewPlugin.define(
  (view) => ({
    marks: matcher.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = matcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

/** The kernel that all four code tabs show. */
export class KernelChoice extends EventTarget {
  listings: readonly Listing[] = [];
  index = 0;

  /** Stays with the same kernel, if it is still there. */
  offer(listings: readonly Listing[]): void {
    const name = this.listings[this.index]?.name;
    this.listings = listings;
    this.choose(
      Math.max(
        0,
        listings.findIndex((listing) => listing.name === name),
      ),
    );
  }

  choose(index: number): void {
    this.index = index;
    this.dispatchEvent(new Event('change'));
  }
}

export class CodePanel implements Panel {
  readonly root = element('div', { className: 'code' });
  readonly #target: ListedTarget;
  readonly #choice: KernelChoice;
  readonly #select = element('select', { ariaLabel: 'Kernel' });
  readonly #bar: HTMLElement;
  readonly #view = new EditorView();

  constructor(target: ListedTarget, about: string, choice: KernelChoice) {
    this.#target = target;
    this.#choice = choice;
    this.#bar = element('div', { className: 'picker' }, this.#select, hint(about));
    this.#select.onchange = () => choice.choose(this.#select.selectedIndex);
    choice.addEventListener('change', () => this.root.hidden || this.reveal());
  }

  reveal(): void {
    const { listings, index } = this.#choice;
    const listing = listings[index];
    if (!listing)
      return this.root.replaceChildren(hint('Run a program that has a kernel, and its code appears here.'));
    if (!this.#bar.isConnected) this.root.replaceChildren(this.#bar, this.#view.dom);
    this.#select.replaceChildren(...listings.map(({ name }) => element('option', {}, name)));
    this.#select.selectedIndex = index;
    const label = EditorView.contentAttributes.of({ 'aria-label': 'Generated code' });
    const extensions = [EditorState.readOnly.of(true), lineNumbers(), highlighting, label];
    this.#view.setState(EditorState.create({ doc: listing.code[this.#target], extensions }));
  }
}
