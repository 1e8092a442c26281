import type { Expression, Node, Statement } from 'acorn';
import { LanewiseError } from '../../errors.js';
import type { Triple, Value } from '../../ir/nodes.js';
import type { SourcePosition, SourceText } from '../../ir/source.js';
import { bracket, everyStep, isDue, type Steps } from '../../steps.js';
import type { Merged, Target } from '../draft/draft.js';
import { Emitter } from '../draft/emitter.js';
import { MAX_NESTING } from '../limits.js';
import type { Scope } from '../terms/scopes.js';
import { Site } from '../terms/sites.js';
import { Store } from '../terms/store.js';
import type { Closure, Term } from '../terms/terms.js';
import type { LoopNest } from './loop-types.js';

/** A statement that `break` or `continue` can name. */
export interface Enclosing {
  readonly labels: readonly string[];
  readonly kind: 'loop' | 'switch' | 'block';
  readonly breakTo: Target;
  readonly continueTo?: Target;
  readonly outer: Enclosing | undefined;
}

/** One inlined call. */
export interface Frame {
  readonly closure: Closure;
  readonly args: readonly Term[];
  readonly returnTo: Target;
  readonly calledFrom: SourcePosition | undefined;
  readonly caller: Frame | undefined;
}

/** Where the walk is. */
export interface Place {
  readonly site: Site;
  readonly scope?: Scope;
  readonly frame?: Frame;
  readonly enclosing?: Enclosing;
  readonly loops?: LoopNest;
  readonly loopDepth: number;
}

/** The two walks call each other, and everything between reaches them through here. */
export interface Walks {
  readonly evaluate: (c: Compilation, node: Expression) => Steps<Term>;
  /** Tells whether any path reaches the statement's end. */
  readonly execute: (c: Compilation, node: Statement) => Steps<boolean>;
}

/** The state of one walk over a kernel and all that it calls. */
export class Compilation extends Emitter {
  readonly store: Store = new Store();
  readonly workgroup: Triple;
  /** Owns what is made once for the whole kernel. */
  readonly root: Site = new Site();
  /** The target of each jump so far, so that a checkpoint can take jumps back. */
  readonly jumps: Target[] = [];
  /** Where each shared and local array was asked for. */
  readonly reservations: Map<number, SourcePosition> = new Map();
  readonly merges: WeakMap<Value, Merged> = new WeakMap();
  /** Comparisons and tests of truth whose operands are integers, and so not NaN. */
  readonly integerTests: WeakSet<Value> = new WeakSet();
  /** For the result of each load, whether its index is out of bounds. */
  readonly boundsTests: Map<Value, Value> = new Map();
  /** The probes of lists whose items are not numbers, and whether any such item is tested for `undefined`. */
  readonly itemProbes: Set<Value> = new Set();
  /** The shapes of the objects that are changed or compared, and of those that a loop has copied. None may be both. */
  pinned: Set<string> = new Set();
  readonly copied: string[] = [];
  testsItems = false;
  hasDoubtedLoads = false;
  /** The kernel's own last `return` of a value. */
  returnedAt: SourcePosition | undefined;
  place: Place = { site: this.root, loopDepth: 0 };
  readonly #walks: Walks;
  readonly #doubtsLoads: boolean;
  #depth = 0;

  constructor(at: SourcePosition, workgroup: Triple, walks: Walks, doubtsLoads: boolean) {
    super(at);
    this.workgroup = workgroup;
    this.#walks = walks;
    this.#doubtsLoads = doubtsLoads;
  }

  /** Whether `typeof load === 'number'` is a test of its bounds, and not simply true. */
  doubtLoads(): boolean {
    return (this.hasDoubtedLoads = this.#doubtsLoads);
  }

  get source(): SourceText {
    return this.place.frame!.closure.source;
  }

  evaluate(node: Expression): Steps<Term> {
    return this.descend(node, this.#walks.evaluate);
  }

  execute(node: Statement): Steps<boolean> {
    if (!this.place.loops) return this.descend(node, this.#walks.execute);
    return this.#executeInLoop(node);
  }

  executeAll(nodes: readonly Statement[]): Steps<boolean> {
    return everyStep(nodes, (node) => this.execute(node));
  }

  *descend<N extends Node, T>(node: N, visit: (c: Compilation, node: N) => Steps<T>): Steps<T> {
    if (isDue()) yield;
    this.locate(node);
    this.spend(1);
    if (this.#depth >= MAX_NESTING) {
      throw this.tooLarge(
        `Statements, expressions and calls are nested more than ${MAX_NESTING} deep here. Use a table, a switch or a loop in place of a long chain.`,
      );
    }
    this.#depth++;
    try {
      return yield* visit(this, node);
    } finally {
      this.#depth--;
    }
  }

  *#executeInLoop(node: Statement): Steps<boolean> {
    return (yield* this.tolerating(() => this.descend(node, this.#walks.execute))) ?? true;
  }

  /** Makes `node` the place that instructions and errors point to. */
  locate({ start, end }: Node): SourcePosition {
    return (this.at = { source: this.source, start, end, calledFrom: this.place.frame!.calledFrom });
  }

  invalidAt(node: Node, message: string): LanewiseError {
    this.locate(node);
    return this.invalid(message);
  }

  within<T>(change: Partial<Place>, run: () => T): T {
    const outer = this.place;
    this.place = { ...outer, ...change };
    return bracket(run, () => (this.place = outer));
  }

  /** Returns a function that undoes everything from now on. */
  checkpoint(): () => void {
    const { block, at } = this;
    const statements = block.length;
    const jumps = this.jumps.length;
    const state = this.store.state;
    return () => {
      this.at = at;
      block.length = statements;
      while (this.jumps.length > jumps) this.jumps.pop()!.edges.pop();
      this.store.restore(state);
    };
  }

  /**
   * Inside a loop the types are guesses at first, and an error may come of a wrong one. So it is set aside,
   * and counts only if the guesses turn out right.
   */
  *tolerating<T>(run: () => Steps<T>): Steps<T | undefined> {
    const { loops } = this.place;
    if (!loops) return yield* run();
    const undo = this.checkpoint();
    try {
      return yield* run();
    } catch (error) {
      if (!(error instanceof LanewiseError) || error.code !== 'invalid-kernel') throw error;
      // Building a message is far more work than a step.
      this.spend(100);
      loops.fault ??= error;
      undo();
      return undefined;
    }
  }
}
