/**
 * A loop whose numbers may grow in any pass cannot be guarded from in front. If it changes no memory, a narrow copy
 * tries it, and tests those numbers as it goes. At the first that is large it gives up, and the wide loop starts over.
 */
import type { Definitions } from '../analysis/values/definitions.js';
import { hasEffect } from '../ir/effects.js';
import type { Block, If, Loop, Value, Variable } from '../ir/nodes.js';
import type { Rewriter } from '../ir/rewrite.js';
import { constant, FALSE, TRUE } from '../ir/values.js';
import { blocksOf, isControl, resultsOf, someStatement } from '../ir/walk.js';
import { finish } from '../steps.js';
import type { Cure } from './cures.js';

/** Stands for the result that a copy has beyond its original's. */
const VERDICT: Variable = { kind: 'variable', id: -1, type: 'bool' };

export function canStartOver(loop: Loop): boolean {
  return !someStatement([loop], (inner) => !isControl(inner) && !hasEffect(inner, 'repeatable'));
}

/** Emits the test that some of the old values are small. */
export type TestEmitter = (values: readonly Value[]) => Value;

/** Emits the narrow copy. It has one more result than the original, which says whether the others are right. */
export function attempt(
  rewriter: Rewriter,
  definitions: Definitions,
  whole: Loop,
  { small, repeated }: Cure,
  emitTest: TestEmitter,
): Value[] {
  /** What `build` gives if the condition holds, and otherwise a refusal in place of the results. */
  function onlyIf(condition: Value, { results, at }: If | Loop, build: () => Value[]): Value[] {
    return rewriter.branch(
      rewriter.op('usually', [condition], at),
      rewriter.nested(build),
      refusal(results),
      at,
    );
  }

  function copyLoop(old: Loop): Value[] {
    const { at } = old;
    const pass = (): Value[] => {
      let doubts: readonly Value[] = old.params.filter((param) => small.has(param));
      for (let start = 0; start < old.body.statements.length || doubts.length > 0;) {
        let isSound: Value | undefined;
        [start, isSound] = stretch(old.body, start, doubts);
        doubts = [];
        if (!isSound) continue;
        const condition = rewriter.op('not', [rewriter.op('usually', [isSound], at)], at);
        rewriter.emit({ kind: 'break', condition, values: refusal(old.results), at });
      }
      return rewriter.values(old.body.yields);
    };
    return finish(rewriter.loop({ ...old, results: [...old.results, VERDICT] }, pass));
  }

  function copyIf(old: If): Value[] {
    const arm = (block: Block, start: number): Value[] => {
      const [end, isSound] = stretch(block, start, []);
      return isSound ? onlyIf(isSound, old, () => arm(block, end)) : [...rewriter.values(block.yields), TRUE];
    };
    const [whenTrue, whenFalse] = blocksOf(old).map((block) => rewriter.nested(() => arm(block, 0)));
    return rewriter.branch(rewriter.value(old.condition), whenTrue!, whenFalse!, old.at);
  }

  /** Copies statements for as long as their tests can wait. Gives where it stopped, and the test if there is one. */
  function stretch(
    { statements }: Block,
    start: number,
    earlier: readonly Value[],
  ): [number, Value | undefined] {
    const doubts = [...earlier];
    let index = start;
    for (; index < statements.length; index++) {
      const old = statements[index]!;
      if (doubts.length > 0 && (isControl(old) || old.args.some((arg) => doubts.includes(arg)))) break;
      if (old.kind === 'break') {
        const values = [...rewriter.values(old.values), TRUE];
        rewriter.emit({ ...old, condition: rewriter.value(old.condition), values });
      } else if (isControl(old) && holdsTests(old)) {
        const results = old.kind === 'if' ? copyIf(old) : copyLoop(old);
        rewriter.bind(old.results, results);
        return [index + 1, results.at(-1)];
      } else {
        finish(rewriter.statements([old]));
        doubts.push(...resultsOf(old).filter((result) => small.has(result)));
      }
    }
    return [index, doubts.length > 0 ? emitTest(doubts) : undefined];
  }

  function holdsTests(statement: If | Loop): boolean {
    const { start, end } = definitions.spanOf(statement);
    return [...small].some((value) => {
      const place = definitions.spanOf(definitions.of(value)!).start;
      return place >= start && place < end;
    });
  }

  const build = (): Value[] => rewriter.repeating(repeated, () => copyLoop(whole));
  const entering = [...small].filter((value) => definitions.isBefore(value, whole));
  return entering.length > 0 ? onlyIf(emitTest(entering), whole, build) : build();
}

function refusal(results: readonly Value[]): Value[] {
  return [...results.map(({ type }) => constant(type, 0)), FALSE];
}
