/**
 * What the walk over a function's text produces: IR instructions, with forward jumps for control.
 * A variable may be read wherever every path has defined it, even outside its block. `structure.ts` turns
 * this into the IR's stricter form.
 */
import type { Instruction, Value, Variable } from '../../ir/nodes.js';
import type { SourcePosition } from '../../ir/source.js';
import type { Facts, State } from '../terms/store.js';
import type { Term } from '../terms/terms.js';

/** Where jumps from earlier statements, at this depth or deeper, go on. */
export interface Label {
  readonly kind: 'label';
  readonly at: SourcePosition;
}

/** The end of one path into a merge. It is filled in once all the paths are known. */
export interface Exit {
  readonly kind: 'exit';
  /** Conversions to the merged types. */
  readonly prelude: Draft[];
  readonly assigns: [Variable, Value][];
  /** Without one, the path simply goes on. */
  readonly target: Label | undefined;
  readonly facts?: Facts;
  readonly at: SourcePosition;
}

export interface Branch {
  readonly kind: 'branch';
  readonly condition: Value;
  readonly arms: readonly [whenTrue: Draft[], whenFalse: Draft[]];
  /** The arm that always jumps, if just one does. */
  readonly jumpingArm: 0 | 1 | undefined;
  readonly at: SourcePosition;
}

/** Takes the one exit whose condition holds. No two have the same target. */
export interface Dispatch {
  readonly kind: 'dispatch';
  readonly cases: readonly { readonly when: Value; readonly exit: Exit }[];
  readonly at: SourcePosition;
}

/** Repeats until its body jumps out. */
export interface Repeat {
  readonly kind: 'repeat';
  readonly params: readonly Variable[];
  readonly inits: readonly Value[];
  readonly body: Draft[];
  readonly next: readonly Value[];
  readonly at: SourcePosition;
}

export type Draft = Instruction | Label | Exit | Branch | Dispatch | Repeat;

/** A path on its way to a merge, with the value of the expression or call that it ends. */
export interface Edge {
  readonly exit: Exit;
  readonly state: State;
  readonly term: Term;
}

export interface Target {
  readonly label: Label;
  readonly edges: Edge[];
}

/** What a merged value is on each path into its merge. One that is missing may be anything. */
export type Merged = readonly { readonly exit: Exit; readonly value: Value | undefined }[];
