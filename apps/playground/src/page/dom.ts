type Child = Node | string | false | undefined;

/** A string among the children is always text, so nothing that a program says can become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function hint(text: string): HTMLElement {
  return element('p', { className: 'hint' }, text);
}

/** The first cell of each row is its heading. It scrolls when it is too large, by keyboard too. */
export function table(
  label: string,
  head: readonly string[],
  rows: readonly (readonly Child[])[],
): HTMLElement {
  const rowOf = ([first, ...rest]: readonly Child[]): HTMLElement =>
    element('tr', {}, element('th', { scope: 'row' }, first), ...rest.map((cell) => element('td', {}, cell)));
  const heading = element('tr', {}, ...head.map((text) => element('th', { scope: 'col' }, text)));
  return element(
    'div',
    { className: 'table', tabIndex: 0, role: 'group', ariaLabel: label },
    element('table', {}, element('thead', {}, heading), element('tbody', {}, ...rows.map(rowOf))),
  );
}

/** A bar that covers a part of its track. Both numbers are shares of the whole. */
export function bar(start: number, length: number, title = ''): HTMLElement {
  const made = element('i', { title });
  Object.assign(made.style, { left: `${100 * start}%`, width: `${100 * length}%` });
  return made;
}

export function track(...bars: HTMLElement[]): HTMLElement {
  return element('div', { className: 'track' }, ...bars);
}
