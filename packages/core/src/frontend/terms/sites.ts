/**
 * A place in the inlined program: a node of the syntax tree, and the calls and loops that led to it.
 * A loop's body is walked several times, and what it creates belongs to a site so as to be the same each time.
 */
export class Site {
  readonly #parent: Site | undefined;
  #children: Map<unknown, Site> | undefined;
  #owned: unknown;

  constructor(parent?: Site) {
    this.#parent = parent;
  }

  at(...keys: unknown[]): Site {
    return keys.reduce<Site>((site, key) => site.#child(key), this);
  }

  /** The one thing that belongs here, made on the first visit. */
  own<T extends object>(create: (site: Site) => T): T {
    return (this.#owned ??= create(this)) as T;
  }

  isWithin(ancestor: Site): boolean {
    let site = this.#parent;
    while (site && site !== ancestor) site = site.#parent;
    return site !== undefined;
  }

  #child(key: unknown): Site {
    this.#children ??= new Map();
    let child = this.#children.get(key);
    if (!child) this.#children.set(key, (child = new Site(this)));
    return child;
  }
}
