/**
 * A loop whose numbers may grow in any pass cannot be guarded from in front. If it changes no memory, a narrow copy
 * tries it, and tests those numbers as it goes. At the first that is large it gives up, and the wide loop starts over.
 */
import type { Definitions } from '../analysis/values/definitions.js';
import { hasEffect } from '../ir/effects.js';
import type { Block, If, Loop, Statement, Value } from '../ir/nodes.js';
import type { Rewriter } from '../ir/rewrite.js';
import { constant, FALSE, TRUE } from '../ir/values.js';
import { isControl, resultsOf, someStatement } from '../ir/walk.js';
import { finish } from '../steps.js';

export function canStartOver(loop: Loop): boolean {
  return !someStatement([loop], (inner) => !isControl(inner) && !hasEffect(inner, 'repeatable'));
}

/** Emits the test that some of the old values are small. */
export type TestEmitter = (values: readonly Value[]) => Value;

/** Each copy that it makes has one more result than the original, which says whether the others are right. */
export class Attempt {
  readonly #rewriter: Rewriter;
  readonly #definitions: Definitions;
  readonly #tested: ReadonlySet<Value>;
  readonly #emitTest: TestEmitter;

  constructor(
    rewriter: Rewriter,
    definitions: Definitions,
    tested: ReadonlySet<Value>,
    emitTest: TestEmitter,
  ) {
    this.#rewriter = rewriter;
    this.#definitions = definitions;
    this.#tested = tested;
    this.#emitTest = emitTest;
  }

  /** What `build` gives if the condition holds, and otherwise a refusal in place of `results`. */
  onlyIf(condition: Value, { at }: Statement, results: readonly Value[], build: () => Value[]): Value[] {
    const rewriter = this.#rewriter;
    const test = rewriter.op('usually', [condition], at);
    const [whenTrue, whenFalse] = [rewriter.nested(build), { statements: [], yields: refusal(results) }];
    const merged = rewriter.variablesLike(whenFalse.yields);
    rewriter.emit({ kind: 'if', condition: test, whenTrue, whenFalse, results: merged, at });
    return merged;
  }

  loop(old: Loop): Value[] {
    const rewriter = this.#rewriter;
    const { at } = old;
    const [inits, params] = [rewriter.values(old.inits), rewriter.variablesLike(old.params)];
    rewriter.bind(old.params, params);
    const body = rewriter.nested(() => {
      let doubts: readonly Value[] = old.params.filter((param) => this.#tested.has(param));
      for (let start = 0; start < old.body.statements.length || doubts.length > 0;) {
        let isSound: Value | undefined;
        [start, isSound] = this.#stretch(old.body, start, doubts);
        doubts = [];
        if (!isSound) continue;
        const condition = rewriter.op('not', [rewriter.op('usually', [isSound], at)], at);
        rewriter.emit({ kind: 'break', condition, values: refusal(old.results), at });
      }
      return rewriter.values(old.body.yields);
    });
    const results = rewriter.variablesLike(refusal(old.results));
    rewriter.emit({ ...old, params, inits, body, results });
    return results;
  }

  #if(old: If): Value[] {
    const rewriter = this.#rewriter;
    const arm = (block: Block, start: number): Value[] => {
      const [end, isSound] = this.#stretch(block, start, []);
      if (!isSound) return [...rewriter.values(block.yields), TRUE];
      return this.onlyIf(isSound, old, old.results, () => arm(block, end));
    };
    const condition = rewriter.value(old.condition);
    const whenTrue = rewriter.nested(() => arm(old.whenTrue, 0));
    const whenFalse = rewriter.nested(() => arm(old.whenFalse, 0));
    const results = rewriter.variablesLike(refusal(old.results));
    rewriter.emit({ ...old, condition, whenTrue, whenFalse, results });
    return results;
  }

  /** Copies statements for as long as their tests can wait. Gives where it stopped, and the test if there is one. */
  #stretch({ statements }: Block, start: number, earlier: readonly Value[]): [number, Value | undefined] {
    const rewriter = this.#rewriter;
    const doubts = [...earlier];
    let index = start;
    for (; index < statements.length; index++) {
      const old = statements[index]!;
      if (doubts.length > 0 && (isControl(old) || old.args.some((arg) => doubts.includes(arg)))) break;
      if (old.kind === 'break') {
        const values = [...rewriter.values(old.values), TRUE];
        rewriter.emit({ ...old, condition: rewriter.value(old.condition), values });
      } else if (isControl(old) && this.#holdsTests(old)) {
        const results = old.kind === 'if' ? this.#if(old) : this.loop(old);
        rewriter.bind(old.results, results);
        return [index + 1, results.at(-1)];
      } else {
        finish(rewriter.statements([old]));
        doubts.push(...resultsOf(old).filter((result) => this.#tested.has(result)));
      }
    }
    return [index, doubts.length > 0 ? this.#emitTest(doubts) : undefined];
  }

  #holdsTests(statement: If | Loop): boolean {
    const { start, end } = this.#definitions.spanOf(statement);
    return [...this.#tested].some((value) => {
      const place = this.#definitions.spanOf(this.#definitions.of(value)!).start;
      return place >= start && place < end;
    });
  }
}

function refusal(results: readonly Value[]): Value[] {
  return [...results.map(({ type }) => constant(type, 0)), FALSE];
}
