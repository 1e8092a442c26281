/** A kernel that is right as JavaScript gives JavaScript's answer. */
import type { Case } from './case.js';
import { ARITHMETIC_CASES } from './whole-numbers/arithmetic.js';
import { CAST_CASE } from './whole-numbers/casts.js';
import { DOUBLE_CASE } from './whole-numbers/doubles.js';
import { FUNCTION_CASES } from './whole-numbers/functions.js';
import { GROWING_LOOP_CASES } from './whole-numbers/growing-loops.js';
import { INDEX_CASES } from './whole-numbers/indices.js';
import { LAUNCH_CASES } from './whole-numbers/launches.js';
import { LOOP_CASES } from './whole-numbers/loops.js';
import { QUOTIENT_CASES } from './whole-numbers/quotients.js';
import { ROUNDING_CASES } from './whole-numbers/rounding.js';
import { UNDEFINED_LOAD_CASES } from './whole-numbers/undefined-loads.js';

export const WHOLE_NUMBER_CASES: readonly Case[] = [
  ...ARITHMETIC_CASES,
  CAST_CASE,
  ...ROUNDING_CASES,
  ...QUOTIENT_CASES,
  ...LOOP_CASES,
  ...GROWING_LOOP_CASES,
  ...FUNCTION_CASES,
  DOUBLE_CASE,
  ...UNDEFINED_LOAD_CASES,
  ...INDEX_CASES,
  ...LAUNCH_CASES,
];
