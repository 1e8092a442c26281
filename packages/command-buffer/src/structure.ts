/** What an update must keep: the kind and the scope of each command, its bodies, and each barrier's scopes. */
import { invalid } from '@lanewise/runtime/checks';
import { bodyName, lengthOf, type Step } from './step.js';

function describe(step: Step): string {
  const { kind, operation, scope, bodies, between } = step;
  const where = scope === 'main' ? '' : ` in scope ${JSON.stringify(scope)}`;
  if (between)
    return `a barrier from ${JSON.stringify(between.from)} to ${JSON.stringify(between.to)}${where}`;
  if (kind === 'launch') return `a launch of ${JSON.stringify(operation.name)}${where}`;
  return `${kind}()${kind === 'case' ? ` with ${bodies.length} branches` : ''}${where}`;
}

function areAlike(a: Step, b: Step): boolean {
  if (a.kind !== b.kind || a.scope !== b.scope || a.bodies.length !== b.bodies.length) return false;
  return !a.between || describe(a) === describe(b);
}

export function checkSameStructure(before: readonly Step[], after: readonly Step[]): void {
  /** All that comes earlier is alike, so both bodies start at the same id. */
  function compare(start: number, oldEnd: number, newEnd: number, ending: () => string): void {
    for (let id = start; id < oldEnd || id < newEnd;) {
      const old = id < oldEnd ? before[id] : undefined;
      const fresh = id < newEnd ? after[id] : undefined;
      if (!old || !fresh || !areAlike(old, fresh)) {
        throw invalid(
          `An update must keep the structure, and differs first at command ${id}: the recording has ${old ? describe(old) : ending()}, and the update has ${fresh ? describe(fresh) : ending()}. Nothing has changed. Record a new command buffer for other commands.`,
        );
      }
      if (old.bodies.length === 0) id++;
      else id = compareBodies(id, old, fresh);
    }
  }

  function compareBodies(id: number, old: Step, fresh: Step): number {
    let start = id + 1;
    old.bodies.forEach((length, body) => {
      const ending = (): string => `the end of "${bodyName(old, body)}" in command ${id}, ${describe(old)}`;
      compare(start, start + length, start + fresh.bodies[body]!, ending);
      start += length;
    });
    return id + lengthOf(old);
  }

  compare(0, before.length, after.length, () => 'no more commands');
}
