import type { LanewiseError } from '../../errors.js';
import { OperationBuilder } from '../../ir/builder.js';
import type { ArrayInfo, Fail, Value } from '../../ir/nodes.js';
import { errorAt, type SourcePosition } from '../../ir/source.js';
import { isConstant } from '../../ir/values.js';
import { bracket, charge } from '../../steps.js';
import { CHARACTERS_PER_STEP, MAX_STEPS } from '../limits.js';
import type { Draft } from './draft.js';

/** Collects the draft of one kernel. */
export class Emitter extends OperationBuilder {
  readonly arrays: ArrayInfo[] = [];
  /** Whether the kernel has come by a value of type f64. */
  usesDoubles = false;
  /** Where new statements go. */
  block: Draft[] = [];
  #steps = 0;
  #failures = 0;

  constructor(at: SourcePosition) {
    super(at, 0);
  }

  append(statement: Draft): void {
    this.spend(1);
    this.block.push(statement);
  }

  into<T>(block: Draft[], emit: () => T): T {
    const outer = this.block;
    this.block = block;
    return bracket(emit, () => (this.block = outer));
  }

  /** Fails the launch where the condition holds. */
  failIf(condition: Value, code: Fail['code'], message: string): void {
    if (isConstant(condition, 0)) return;
    const { at } = this;
    const fail: Fail = { kind: 'fail', site: ++this.#failures, code, message, args: [], at };
    this.append({ kind: 'branch', condition, arms: [[fail], []], jumpingArm: undefined, at });
  }

  /** A loop with its test at the top. Gives the values with which it ends. */
  repeat(
    inits: readonly Value[],
    isDone: (values: readonly Value[]) => Value,
    step: (values: readonly Value[]) => readonly Value[],
  ): readonly Value[] {
    const { at } = this;
    const params = inits.map(({ type }) => this.variable(type));
    const done = { kind: 'label', at } as const;
    const leave: Draft = { kind: 'exit', prelude: [], assigns: [], target: done, at };
    const body: Draft[] = [];
    const next = this.into(body, () => {
      this.append({ kind: 'branch', condition: isDone(params), arms: [[leave], []], jumpingArm: 0, at });
      return step(params);
    });
    this.append({ kind: 'repeat', params, inits, body, next, at });
    this.append(done);
    return params;
  }

  /** Call it wherever a kernel can come by an f64 value. */
  noteType(type: string): void {
    this.usesDoubles ||= type === 'f64';
  }

  spend(steps: number): void {
    charge(steps);
    this.#steps += steps;
    if (this.#steps <= MAX_STEPS) return;
    throw this.tooLarge(
      `The kernel takes more than ${MAX_STEPS} steps to compile, as every call of a function is a copy of it. Use a loop in place of repeated calls, or split the kernel.`,
    );
  }

  /** Without a price, a string could double until memory ran out. */
  spendOnText({ length }: string): void {
    this.spend(Math.floor(length / CHARACTERS_PER_STEP));
  }

  invalid(message: string): LanewiseError {
    return errorAt('invalid-kernel', message, this.at);
  }

  tooLarge(message: string): LanewiseError {
    return errorAt('limit-exceeded', message, this.at);
  }
}
