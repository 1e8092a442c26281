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
  | 'out-of-memory'
  | 'disposed'
  | 'device-lost'
  | 'internal';

/** Every error that Lanewise throws. */
export class LanewiseError extends Error {
  override readonly name: string = 'LanewiseError';
  readonly code: ErrorCode;
  /** The place in a kernel or a helper that the message quotes, if it quotes one. */
  declare readonly position?: SourcePosition;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
