/** Why a GPU did not pass. */
export interface Failure {
  /** Whole sentences. */
  readonly reason: string;
  /** Whether another try would end the same way. An error, such as a lack of memory, may pass. */
  readonly lasts: boolean;
}

export function failureFrom(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  return { reason: `It stopped with an error: ${message}`, lasts: false };
}
