/** Keeps each failure until a program has been given it. One can pass between devices, so this is not a device's. */
import { host } from '#host';

/** Enough that a report is sure, where a program fails for ever and never looks. */
const MAX_LISTED = 1024;
const MAX_PRINTED = 5;
const MAX_CAUSES = 8;

/** The lists that each unseen failure leaves once it is seen. */
const listsOf = new WeakMap<object, FailureList[]>();
const seen = new WeakSet<object>();
/** The failures that are seen along with each one. */
const repeatsOf = new WeakMap<object, Set<Error>>();

/** Failures that wait to be reported, oldest first. */
export class FailureList {
  readonly #errors = new Set<Error>();

  get all(): Error[] {
    return [...this.#errors];
  }

  get isEmpty(): boolean {
    return this.#errors.size === 0;
  }

  add(error: Error): void {
    if (this.#errors.size < MAX_LISTED) this.#errors.add(error);
  }

  dismiss(error: Error): void {
    this.#errors.delete(error);
  }

  has(error: Error): boolean {
    return this.#errors.has(error);
  }

  takeAll(): Error[] {
    const { all } = this;
    this.#errors.clear();
    return all;
  }
}

/** A stream's list. One that has been seen stays for a `sync` of the same work, and is dropped for new work. */
export class StreamFailures extends FailureList {
  #seen: Set<Error> | undefined;

  override add(error: Error): void {
    this.#seen?.delete(error);
    super.add(error);
  }

  override dismiss(error: Error): void {
    if (this.has(error)) (this.#seen ??= new Set()).add(error);
  }

  override takeAll(): Error[] {
    this.#seen = undefined;
    return super.takeAll();
  }

  dropSeen(): void {
    if (!this.#seen) return;
    for (const error of this.#seen) super.dismiss(error);
    this.#seen = undefined;
  }
}

let ofProcess: FailureList | undefined;
let droppedDevices: FinalizationRegistry<FailureList> | undefined;

function printUnseen(list: FailureList): void {
  const errors = list.takeAll();
  const lines = [...new Set(errors.map(({ message }) => message))];
  errors.forEach(markSeen);
  if (lines.length === 0) return;
  if (lines.length > MAX_PRINTED) lines.splice(MAX_PRINTED, Infinity, 'Others failed too.');
  console.error(
    `Lanewise: work failed, and no read, sync() or dispose() was awaited to report it.\n${lines.join('\n')}`,
  );
}

/** The list of a device, which is printed if the device is collected first. */
export function failureListOf(device: object): FailureList {
  const list = new FailureList();
  (droppedDevices ??= new FinalizationRegistry(printUnseen)).register(device, list);
  return list;
}

/** Until its stack is read, an error holds the objects in its frames, and through them its device. */
function dropFrames(error: Error): void {
  let link: unknown = error;
  for (let depth = 0; depth < MAX_CAUSES && link instanceof Error; depth++, link = link.cause)
    // A minifier would remove a plain read.
    Reflect.get(link, 'stack');
}

/** Lists a failure where it arose, and for the end of the process. */
export function noteUnseen(error: Error, ...lists: FailureList[]): void {
  dropFrames(error);
  if (!ofProcess) host.atExit(printUnseen.bind(undefined, (ofProcess = new FailureList())));
  const all = new Set([...(listsOf.get(error) ?? []), ...lists, ofProcess]);
  for (const list of [...lists, ofProcess]) list.add(error);
  listsOf.set(error, [...all]);
  seen.delete(error);
}

/** For a rejection that nobody is waiting for yet, whose cause may be on no other record. */
export function noteUnawaited(error: unknown): void {
  if (error instanceof Error && !listsOf.has(error) && !seen.has(error)) noteUnseen(error);
}

/** Work that meets several failures tells only of `first`, which then stands for those that say the same. */
export function noteRepeat(first: Error, other: Error): void {
  if (other === first || other.message !== first.message) return;
  let repeats = repeatsOf.get(first);
  if (!repeats) repeatsOf.set(first, (repeats = new Set()));
  if (repeats.size < MAX_LISTED) repeats.add(other);
}

/** Gives the failures that are seen by this: the error and its repeats. */
export function markSeen(error: unknown): Set<Error> {
  const all = new Set(error instanceof Error ? [error] : []);
  for (const each of all) {
    for (const repeat of repeatsOf.get(each) ?? []) all.add(repeat);
    repeatsOf.delete(each);
    const lists = listsOf.get(each);
    if (!lists) continue;
    for (const list of lists) list.dismiss(each);
    listsOf.delete(each);
    seen.add(each);
  }
  return all;
}

export function isSeen(error: Error): boolean {
  return seen.has(error);
}
