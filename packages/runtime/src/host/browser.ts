import { dropBallast } from './ballast.js';
import type { CallScope, Host, Trace } from './host.js';

/** More than Chromium gives one array, and little enough that it tries. */
const REFUSED_BYTES = 2 ** 35 - 8;

function traceOf(reference: WeakRef<object>): Trace {
  return () => reference.deref() === undefined;
}

function createScope<Value>(): CallScope<Value> {
  let current: Value | undefined;
  return {
    run(value, call) {
      const outer = current;
      current = value;
      try {
        return call();
      } finally {
        current = outer;
      }
    },
    getStore: () => current,
    disable: () => {},
  };
}

export const host: Host = {
  trace: (object) => traceOf(new WeakRef(object)),
  collectAll: () => dropBallast(REFUSED_BYTES),
  hasRoomForBallast: () => true,
  scopesLast: false,
  createScope,
  atExit: () => {},
};
