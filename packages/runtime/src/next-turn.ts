/** Kept from the start, so that a test's fake timers cannot stop a compilation. */
const immediately = typeof setImmediate === 'function' ? setImmediate : undefined;

/** Settles once the event loop has had a turn. A browser would hold a timer back, and far longer in a hidden tab. */
export function nextTurn(): Promise<void> {
  if (immediately) return new Promise((resolve) => immediately(resolve));
  const { port1, port2 } = new MessageChannel();
  return new Promise<void>((resolve) => {
    port1.addEventListener('message', () => resolve());
    port1.start();
    port2.postMessage(undefined);
  }).finally(() => port1.close());
}
