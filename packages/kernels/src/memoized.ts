interface Entry<Result> {
  result?: Result;
  byObject?: WeakMap<object, Entry<Result>>;
  byValue?: Map<unknown, Entry<Result>>;
}

function child<Result>(entry: Entry<Result>, key: unknown): Entry<Result> {
  const isObject = typeof key === 'function' || (typeof key === 'object' && key !== null);
  const children = isObject ? (entry.byObject ??= new WeakMap()) : (entry.byValue ??= new Map());
  if (!children.has(key as object)) children.set(key as object, {});
  return children.get(key as object)!;
}

/**
 * Calls `build` once for each list of arguments, since a device compiles once for each kernel object. Objects count
 * by identity and are held weakly, so a kernel goes with the helper that it was built for.
 */
export function memoized<Keys extends readonly unknown[], Result>(
  build: (...keys: Keys) => Result,
): (...keys: Keys) => Result {
  const root: Entry<Result> = {};
  return (...keys) => (keys.reduce<Entry<Result>>(child, root).result ??= build(...keys));
}
