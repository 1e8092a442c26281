import {
  between,
  TRUE,
  type Linear,
  type Load,
  type Triple,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { bracket } from '@lanewise/core/stepwise';
import type { Emitter } from './emitter.js';
import { follows } from './implication.js';
import type { MemoryPlan } from './memory-plan.js';
import { highestLane, lowestLane, stepAt, type Layout, type Shape } from './shapes.js';
import type { Speculation } from './speculation.js';
import type { Spread } from './spreadable-loops.js';
import type { Survey } from './survey.js';

/** The innermost conditions say the most. */
const MAX_FACTS = 8;

/** What is the same for the whole kernel. */
export interface KernelContext extends Survey {
  readonly emitter: Emitter;
  readonly memory: MemoryPlan;
  readonly checked: boolean;
  /** The 32-bit lanes of one machine vector. */
  readonly width: number;
  readonly workgroup: Triple;
  /** The groups that the launch counts in. They differ from `workgroup` for a kernel that was regrouped. */
  readonly launched: Triple;
  /** Scalars that say where in the grid a vector is. Edges are rare along them, so they are worth a guess. */
  readonly coordinates: Set<Variable>;
  /** For the counters whose accesses are prefetched, how far ahead. */
  readonly leads: Map<Variable, Linear>;
  /** The loops whose passes lie in the lanes, where a thread runs alone. */
  readonly spreads: ReadonlyMap<object, Spread>;
}

/** Where the lanes are. Each triple has a shape for x, y and z. */
export interface Position {
  readonly globalId: readonly Shape[];
  /** Absent where lanes run across groups: these then follow from `globalId`. */
  readonly group?: { readonly localId: readonly Shape[]; readonly groupId: readonly Shape[] };
  /** Numbers the threads of an item. */
  readonly slot: Shape;
  /** Whether the vector may start anywhere in its group. */
  readonly isAdrift?: boolean;
}

/** What earlier attempts at a loop have shown. It only ever widens, which bounds the attempts. */
export interface LoopLayouts {
  readonly params: Layout[];
  readonly results: Layout[];
  diverges: boolean;
}

/** The state of lowering one version of one region, for a number of lanes. */
export class Frame {
  readonly context: KernelContext;
  readonly emitter: Emitter;
  readonly lanes: number;
  readonly position: Position;
  /** Present in the fast version only. */
  readonly speculation: Speculation | undefined;
  readonly loops: Map<object, LoopLayouts> = new Map();
  /** What was loaded together with the first of its family. */
  readonly loadedEarly: Map<Load, Value | undefined> = new Map();
  /** The active lanes. Wherever memory is written, a loop runs or a thread fails, there is at least one. */
  mask: Value = TRUE;
  /** Whether an open test around this code may be what keeps its accesses in bounds. */
  isConditional = false;
  /** Whether a shared array is known to stay as it is while this frame runs. */
  keepsShared: (array: number) => boolean = () => false;
  /** Whether this code seldom runs, so that its length matters more than its speed. */
  isRare: boolean;

  #facts: readonly Linear[] = [];
  readonly #shapes = new Map<Variable, Shape>();
  /** A region's frame sees the values of its group. */
  readonly #group: Frame | undefined;

  constructor(outer: KernelContext | Frame, lanes: number, position: Position, speculation?: Speculation) {
    const context = outer instanceof Frame ? outer.context : outer;
    this.#group = outer instanceof Frame ? outer : undefined;
    this.context = context;
    this.emitter = context.emitter;
    this.lanes = lanes;
    this.position = position;
    this.speculation = speculation;
    this.isRare = !speculation;
  }

  shapeOf(value: Value): Shape {
    return this.findShape(value)!;
  }

  /** Nothing, for a value that only another region computes. */
  findShape(value: Value): Shape | undefined {
    return value.kind === 'constant' ? value : (this.#shapes.get(value) ?? this.#group?.findShape(value));
  }

  define(variables: readonly Variable[], shapes: readonly Shape[]): void {
    for (let index = 0; index < variables.length; index++)
      this.#shapes.set(variables[index]!, shapes[index]!);
  }

  /** Computes an affine shape, which until now has cost nothing. */
  valueOf(shape: Shape): Value {
    const { emitter, lanes } = this;
    if (shape.kind === 'stairs') {
      const rises = emitter.permute([emitter.ramp(shape.steps.stride, lanes)], lanes, (lane) =>
        stepAt(shape, lane),
      );
      return emitter.op('add', rises, emitter.evaluate(shape.steps.base));
    }
    if (shape.kind === 'spaced')
      return emitter.op(
        'add',
        emitter.op('mul', emitter.ramp(1, lanes), shape.stride),
        emitter.evaluate(shape.base),
      );
    if (shape.kind !== 'affine') return shape;
    const base = emitter.evaluate(shape.base);
    if (shape.stride === 0) return base;
    const vector = emitter.op('add', emitter.ramp(shape.stride, lanes), base);
    const { low } = emitter.rangeOfForm(lowestLane(shape, lanes));
    const { high } = emitter.rangeOfForm(highestLane(shape, lanes));
    emitter.narrow(vector, between(low, high));
    return vector;
  }

  /** The one value that takes a shape across a join of this layout. */
  carrierOf(shape: Shape, layout: Layout): Value {
    return shape.kind === 'affine' && layout !== 'varying'
      ? this.emitter.evaluate(shape.base)
      : this.valueOf(shape);
  }

  newCarrier(layout: Layout, sources: readonly Value[]): Variable {
    return this.emitter.derived(sources[0]!.type, sources, layout === 'varying' ? this.lanes : 1);
  }

  /** Whether all the forms are at least 0: by their ranges or, if `mayGuess`, by assuming so. */
  establish(forms: readonly Linear[], mayGuess: boolean): boolean {
    const open = forms.filter((form) => !follows(this.emitter, this.#facts, form));
    return open.length === 0 || (mayGuess && (this.speculation?.assume(open) ?? false));
  }

  /** Lowers code that runs only where the forms are at least 0. What it learns of older values holds only there. */
  knowing<T>(forms: readonly Linear[], lower: () => T): T {
    if (forms.length === 0) return lower();
    const outer = this.#facts;
    const forgetRanges = this.emitter.checkpoint(this.emitter.nextId);
    this.#facts = [...forms, ...outer].slice(0, MAX_FACTS);
    return bracket(lower, () => {
      this.#facts = outer;
      forgetRanges();
    });
  }

  /** If so, what is proved here may not hold in front of the region. */
  get hasFacts(): boolean {
    return this.#facts.length > 0;
  }

  followsGrid({ terms }: Linear): boolean {
    return terms.some(([variable]) => this.context.coordinates.has(variable));
  }

  rarely<T>(lower: () => T): T {
    const wasRare = this.isRare;
    this.isRare = true;
    return bracket(
      () => this.conditionally(this.mask, lower),
      () => (this.isRare = wasRare),
    );
  }

  conditionally<T>(mask: Value, lower: () => T, shields = true): T {
    const outerMask = this.mask;
    const wasConditional = this.isConditional;
    [this.mask, this.isConditional] = [mask, wasConditional || shields];
    return bracket(lower, () => ([this.mask, this.isConditional] = [outerMask, wasConditional]));
  }
}
