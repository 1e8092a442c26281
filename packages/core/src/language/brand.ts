/** Registered, so that two installed copies of this package know each other's objects. */
const BRAND: unique symbol = Symbol.for('lanewise.brand');

export interface Branded<Name extends string> {
  readonly [BRAND]: Name;
}

/** Marks and freezes an object of the public API. */
export function brand<Name extends string, T extends object>(name: Name, value: T): T & Branded<Name> {
  return Object.freeze(Object.defineProperty(value, BRAND, { value: name })) as T & Branded<Name>;
}

export function hasBrand(value: unknown, name: string): boolean {
  return (value as Partial<Branded<string>> | null | undefined)?.[BRAND] === name;
}
