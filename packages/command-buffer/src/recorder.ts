import type { ElementType, Kernel, NumberType } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import type { AllocOptions, Device, DeviceBuffer, LaunchSize } from '@lanewise/runtime';
import {
  checkedCount,
  checkLength,
  checkOptions,
  checkType,
  demand,
  describeFound,
  invalid,
  isThenable,
} from '@lanewise/runtime/checks';
import {
  BufferHandle,
  copyOperation,
  createView,
  fillOperation,
  launchOperation,
  nothingToDo,
  ONLY_OVERWRITES,
  ONLY_READS,
  partOf,
  viewOf,
  type DeviceContext,
  type Operation,
  type View,
} from '@lanewise/runtime/internal';
import type { Draft } from './draft.js';
import type { Mirror } from './mirrors.js';
import { stepOf, type Step } from './step.js';
import type { Builder, CommandBuffer, CommandId, CommandKind, Recorder, WhileOptions } from './types.js';

/** What a recorder takes from a buffer that it nests. */
export interface Nestable {
  readonly name: string;
  readonly steps: readonly Step[];
  readonly depth: number;
  readonly outdated: readonly Mirror[];
}

const ZERO = new Uint8Array(1);

/** `role` starts a sentence. */
export function build(role: string, builder: Builder, recorder: Recorder): void {
  demand(typeof builder === 'function', role, 'a function that records commands, such as (c) => {}', builder);
  const outcome = builder(recorder);
  if (typeof outcome === 'function' || Object.prototype.toString.call(outcome) === '[object Generator]') {
    throw invalid(
      `${role} returned a ${typeof outcome === 'function' ? 'function' : 'generator'}, which nothing will run. Give a function that records its commands when it is called.`,
    );
  }
  if (!isThenable(outcome)) return;
  // What it goes on to record fails too, and this error says why.
  outcome.then(undefined, () => {});
  throw invalid(
    `${role} returned a promise, and must record all of its commands before it returns. Await what it needs first, or use createCommandBuffer().`,
  );
}

function checkScopeName(name: unknown): string {
  demand(typeof name === 'string', "A scope's name", 'a string', name);
  return name;
}

function operationOn(
  name: string,
  command: Operation['command'],
  view: View,
  access = ONLY_READS,
): Operation {
  return { name, command, views: [view], access, variant: undefined };
}

/** Checks each call, and adds its steps to the body that is open. */
export class RecorderHandle implements Recorder {
  readonly #draft: Draft;
  readonly #scope: string;
  readonly #nestable: (context: DeviceContext, commands: unknown) => Nestable;
  #lastLaunch: Step | undefined;

  constructor(
    draft: Draft,
    nestable: (context: DeviceContext, commands: unknown) => Nestable,
    scope = 'main',
  ) {
    this.#draft = draft;
    this.#nestable = nestable;
    this.#scope = scope;
  }

  get device(): Device {
    return this.#draft.context.device;
  }

  alloc<Element extends ElementType>(
    type: NumberType<Element>,
    length: number,
    options: AllocOptions = {},
  ): DeviceBuffer<Element> {
    const draft = this.#draft;
    const { context } = draft;
    draft.admit();
    checkType(context, 'alloc()', type);
    checkLength('alloc()', length);
    checkOptions('An allocation', options, ['persistent', 'zeroed']);
    const bytes = Math.abs(length) * ELEMENTS[type.name].bytes;
    let view!: View;
    draft.addScratch(
      bytes,
      () => {
        const allocation = context.allocator.allocate(bytes, Boolean(options.persistent));
        if (options.zeroed === false) allocation.owesZeros = false;
        return allocation;
      },
      (allocation) => {
        view = createView(allocation, 0, bytes, type.name);
        const fill = { kind: 'fill', target: view.binding, pattern: ZERO } as const;
        const command = bytes > 0 && options.zeroed !== false ? fill : undefined;
        return stepOf('alloc', operationOn('alloc', command, view, ONLY_OVERWRITES), this.#scope);
      },
    );
    return new BufferHandle(context, type, view);
  }

  launch(kernel: Kernel, args: unknown, size: LaunchSize): CommandId {
    const draft = this.#draft;
    draft.admit();
    const operation = launchOperation(draft.context, kernel, args, size);
    if (this.#lastLaunch?.operation !== operation)
      this.#lastLaunch = stepOf('launch', operation, this.#scope);
    return draft.add(this.#lastLaunch);
  }

  copy(source: DeviceBuffer, target: DeviceBuffer): CommandId {
    this.#draft.admit();
    return this.#draft.add(stepOf('copy', copyOperation(this.#draft.context, source, target), this.#scope));
  }

  fill(buffer: DeviceBuffer, value: number | bigint): CommandId {
    this.#draft.admit();
    return this.#draft.add(stepOf('fill', fillOperation(this.#draft.context, buffer, value), this.#scope));
  }

  if(flag: DeviceBuffer, then: Builder, otherwise: Builder = () => {}): CommandId {
    const view = this.#word('The flag of if()', flag);
    return this.#control('if', operationOn('if', { kind: 'case', index: view.binding }, view), [
      ['The first branch of if()', then],
      ['The second branch of if()', otherwise],
    ]);
  }

  case(index: DeviceBuffer, branches: readonly Builder[]): CommandId {
    const view = this.#word('The index of case()', index);
    if (!Array.isArray(branches))
      throw invalid(`case() takes an array of branches, but got ${describeFound(branches)}.`);
    return this.#control(
      'case',
      branches.length > 0
        ? operationOn('case', { kind: 'case', index: view.binding }, view)
        : nothingToDo('case'),
      Array.from(branches, (branch: Builder, i) => [`Branch ${i} of case()`, branch]),
    );
  }

  for(passes: number, counter: DeviceBuffer, body: Builder): CommandId {
    checkedCount('The passes of for()', passes);
    const view = this.#word('The counter of for()', counter);
    const loop = { kind: 'loop', flag: undefined, counter: view.binding, maxPasses: passes } as const;
    return this.#control('for', operationOn('for', loop, view, ONLY_OVERWRITES), [
      ['', () => {}],
      ['The body of for()', body],
    ]);
  }

  while(flag: DeviceBuffer, body: Builder, options: WhileOptions = {}): CommandId {
    const view = this.#word('The flag of while()', flag);
    checkOptions('while()', options, ['maxIterations', 'condition']);
    const { maxIterations: maxPasses = Infinity, condition = (): void => {} } = options;
    if (maxPasses !== Infinity) checkedCount('maxIterations', maxPasses);
    const loop = { kind: 'loop', flag: view.binding, counter: undefined, maxPasses } as const;
    return this.#control('while', operationOn('while', loop, view), [
      ['The condition of while()', condition],
      ['The body of while()', body],
    ]);
  }

  nest(commands: CommandBuffer): CommandId {
    const draft = this.#draft;
    draft.admit();
    const { name, steps, depth, outdated } = this.#nestable(draft.context, commands);
    for (const mirror of outdated) draft.outdated.add(mirror);
    const step = stepOf('nest', { ...nothingToDo(name), command: { kind: 'group' } }, this.#scope);
    return draft.addWithBodies(
      step,
      [() => steps.forEach((inner) => draft.add(inner))],
      1 + depth,
      steps.length,
    );
  }

  scope(name: string): Recorder {
    this.#draft.admit();
    return new RecorderHandle(this.#draft, this.#nestable, checkScopeName(name));
  }

  barrier(scopes: unknown = [this.#scope]): CommandId {
    this.#draft.admit();
    let between: Step['between'];
    if (Array.isArray(scopes)) {
      const names = [...new Set(Array.from(scopes, checkScopeName))];
      between = { from: names, to: names };
    } else if (typeof scopes === 'object' && scopes !== null && 'from' in scopes && 'to' in scopes) {
      between = { from: [checkScopeName(scopes.from)], to: [checkScopeName(scopes.to)] };
    } else {
      throw invalid(
        `barrier() takes an array of scopes' names, or { from, to }, but got ${describeFound(scopes)}.`,
      );
    }
    return this.#draft.add({ ...stepOf('barrier', nothingToDo('barrier'), this.#scope), between });
  }

  #word(role: string, buffer: DeviceBuffer): View {
    this.#draft.admit();
    const view = viewOf(buffer, role, this.#draft.context);
    const isWord = (buffer.type.name === 'i32' || buffer.type.name === 'u32') && buffer.length > 0;
    demand(isWord, role, 'an i32 or u32 buffer with an element', buffer);
    return partOf(view, 0, ELEMENTS.i32.bytes);
  }

  #control(
    kind: CommandKind,
    operation: Operation,
    bodies: readonly (readonly [string, Builder])[],
  ): CommandId {
    return this.#draft.addWithBodies(
      stepOf(kind, operation, this.#scope),
      bodies.map(
        ([role, builder]) =>
          () =>
            build(role, builder, this),
      ),
    );
  }
}
