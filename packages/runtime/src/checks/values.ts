import { demand } from '../failures.js';
import { MAX_COUNT } from '../launch/size.js';

export function isCount(value: unknown, least = 0): value is number {
  return Number.isSafeInteger(value) && (value as number) >= least;
}

export function checkedCount(role: string, value: unknown, most: number = MAX_COUNT): number {
  demand(isCount(value) && value <= most, role, `a whole number from 0 to ${most}`, value);
  return value;
}

const IS_LOW_ENOUGH = {
  'from 0': (value: number) => value < Infinity,
  'from 0 to 1': (value: number) => value <= 1,
  'from 0 to below 1': (value: number) => value < 1,
};

/** Checks the numbers among a function's options. */
export function checkRange(
  caller: string,
  range: keyof typeof IS_LOW_ENOUGH,
  values: Readonly<Record<string, unknown>>,
): void {
  for (const [name, value] of Object.entries(values)) {
    const holds = typeof value === 'number' && value >= 0 && IS_LOW_ENOUGH[range](value);
    demand(holds, `${caller}(): ${name}`, `a number ${range}`, value);
  }
}
