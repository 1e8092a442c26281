/** Gives whether its object has been collected. It never says so of one that is alive. */
export type Trace = () => boolean;

/** A value that code can find during a call. */
export interface CallScope<Value> {
  run<Result>(value: Value, call: () => Result): Result;
  getStore(): Value | undefined;
  /** Stops paying for it until the next `run`. */
  disable(): void;
}

/** All that differs between Node and a browser. The import `#host` gives the right one. */
export interface Host {
  readonly trace: (object: object) => Trace;
  /** Collects what died young, in under a millisecond. Absent where the host cannot. */
  readonly collectYoung?: () => void;
  /** Collects all garbage before it returns, if the host can. */
  readonly collectAll: () => void;
  /** Whether memory that is never touched costs nothing. */
  readonly hasRoomForBallast: () => boolean;
  /** Whether a scope lasts across `await`. */
  readonly scopesLast: boolean;
  readonly createScope: <Value>() => CallScope<Value>;
  readonly atExit: (listener: () => void) => void;
}
