/** Weighs on the collector with an array that is never touched, and so takes no memory. */
export function dropBallast(bytes: number): void {
  try {
    // A minifier would remove `new`.
    Reflect.construct(ArrayBuffer, [bytes]);
  } catch {
    // An engine collects all that it can before it refuses.
  }
}
