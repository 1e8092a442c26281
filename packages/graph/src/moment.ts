/** Its data is replaced through `Moment.replace`, and never changed. */
interface Cell<Data> {
  data: Data;
}

/** Variables and registries belong to no device, so this cannot be a device's. */
const open = new Set<Moment>();

/** The data of all cells as it was at one time, for a call that finds out later which of them it needs. */
export class Moment implements Disposable {
  readonly #replaced = new Map<Cell<unknown>, unknown>();

  constructor() {
    open.add(this);
  }

  static replace<Data>(cell: Cell<Data>, data: NoInfer<Data>): void {
    for (const moment of open) if (!moment.#replaced.has(cell)) moment.#replaced.set(cell, cell.data);
    cell.data = data;
  }

  dataOf<Data>(cell: Cell<Data>): Data {
    return this.#replaced.has(cell) ? (this.#replaced.get(cell) as Data) : cell.data;
  }

  [Symbol.dispose](): void {
    open.delete(this);
  }
}
