import { element } from './dom.js';

export interface Panel {
  readonly root: HTMLElement;
  /** For work that is put off until someone looks. */
  reveal?(): void;
}

/** Tabs as WAI-ARIA describes them: one stop for the Tab key, and arrows, Home and End to choose. */
export class Tabs<Name extends string> {
  readonly #panels: Readonly<Record<Name, Panel>>;
  readonly #buttons = new Map<Name, HTMLElement>();

  constructor(list: HTMLElement, container: HTMLElement, panels: Readonly<Record<Name, Panel>>) {
    this.#panels = panels;
    const names = Object.keys(panels) as Name[];
    for (const [index, name] of names.entries()) {
      const onkeydown = (event: KeyboardEvent): void => {
        const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % names.length, Home: 0, End: -1 }[
          event.key
        ];
        if (target === undefined) return;
        event.preventDefault();
        this.select(names.at(target)!);
        this.#buttons.get(names.at(target)!)!.focus();
      };
      const onclick = (): void => this.select(name);
      const button = element('button', { role: 'tab', id: `tab-${name}`, onclick, onkeydown }, name);
      const root = Object.assign(panels[name].root, { role: 'tabpanel', id: `panel-${name}`, tabIndex: 0 });
      button.setAttribute('aria-controls', root.id);
      root.setAttribute('aria-labelledby', button.id);
      this.#buttons.set(name, button);
      list.append(button);
      container.append(root);
    }
    this.select(names[0]!);
  }

  isSelected(name: Name): boolean {
    return !this.#panels[name].root.hidden;
  }

  select(chosen: Name): void {
    for (const [name, button] of this.#buttons) {
      button.ariaSelected = String(name === chosen);
      button.tabIndex = name === chosen ? 0 : -1;
      this.#panels[name].root.hidden = name !== chosen;
    }
    this.#panels[chosen].reveal?.();
  }
}
