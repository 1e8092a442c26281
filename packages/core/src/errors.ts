import type { SourcePosition } from './ir/source.js';

/** The stable name of a kind of failure. Programs may branch on it; messages may change. */
export type ErrorCode =
  | 'invalid-kernel'
  | 'invalid-argument'
  | 'invalid-state'
  | 'limit-exceeded'
  | 'unsupported'
  | 'unsupported-layout'
  | 'backend-unavailable'
  | 'compile-failed'
  | 'out-of-bounds'
  | 'data-race'
  | 'integer-overflow'
  | 'range-error'
  | 'out-of-memory'
  | 'disposed'
  | 'device-lost'
  | 'internal';

/** Registered, because a project can hold two copies of this package. */
const IS_OURS = Symbol.for('lanewise.error');

/** Every error that Lanewise throws. `instanceof` also knows those of another installed copy. */
export class LanewiseError extends Error {
  override readonly name: string = 'LanewiseError';
  readonly code: ErrorCode;
  /** The place in a kernel or a helper that the message quotes, if it quotes one. */
  declare readonly position?: SourcePosition;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  /** @internal */
  get [IS_OURS](): true {
    return true;
  }

  /** @internal */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // A subclass inherits this method, and must not claim its parent's errors.
    if (this !== LanewiseError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === 'object' && value !== null && IS_OURS in value;
  }
}
