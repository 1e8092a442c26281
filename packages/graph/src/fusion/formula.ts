import { operandsOf, type Access } from '../tensor/operation.js';
import type { Shape } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';
import { inOrder, sameAccess } from './access.js';

/** One tensor's element, as a formula reads it. */
export interface Term {
  readonly formula: Formula;
  readonly tensor: Tensor;
  /** From the formula's coordinates to the tensor's flat index. */
  readonly access: Access;
  /**
   * `load` reads the tensor's buffer, and `produced` is what a routine hands to its epilogue. `apply` computes it from
   * `operands`, and `same` is its one operand.
   */
  kind: 'load' | 'produced' | 'literal' | 'apply' | 'same';
  operands: readonly Term[];
}

export function beneathViews(term: Term): Term {
  while (term.kind === 'same') term = term.operands[0]!;
  return term;
}

/** Longer formulas save little traffic, and take long to compile. */
const MAX_OPERATIONS = 64;

/** What one thread computes for one element of a shape. It grows from its result towards its inputs. */
export class Formula {
  readonly shape: Shape;
  readonly order: Access;
  readonly result: Term;
  readonly terms: Term[] = [];
  readonly #maxLoads: number;
  readonly #termsOf: Map<Tensor, Term[]>;
  readonly #own = new Map<Tensor, Term[]>();
  #loads = 0;
  #operations = 0;

  /** `termsOf` is shared by all formulas. It has each tensor's terms, and gains this one's. */
  constructor(tensor: Tensor, maxLoads: number, termsOf: Map<Tensor, Term[]>) {
    this.shape = tensor.shape;
    this.order = inOrder(tensor.shape);
    this.#maxLoads = maxLoads;
    this.#termsOf = termsOf;
    this.result = this.#read(tensor, this.order);
  }

  get loads(): Term[] {
    return this.terms.filter(({ kind }) => kind === 'load');
  }

  hasRoomFor({ tensor }: Term): boolean {
    return this.#operations < MAX_OPERATIONS && this.#loads - 1 + tensor.inputs.length <= this.#maxLoads;
  }

  /** Computes a term in place of loading it. `access` is that of its inputs. */
  inline(term: Term, kind: 'literal' | 'apply' | 'same', access = term.access): void {
    this.#loads--;
    if (kind === 'apply') this.#operations++;
    term.kind = kind;
    term.operands = operandsOf(term.tensor).map((input) => this.#read(input, access));
  }

  #read(tensor: Tensor, access: Access): Term {
    const known = this.#own.get(tensor)?.find((term) => sameAccess(term.access, access));
    if (known) return known;
    const term: Term = { formula: this, tensor, access, kind: 'load', operands: [] };
    this.#loads++;
    this.terms.push(term);
    for (const terms of [this.#own, this.#termsOf])
      if (!terms.get(tensor)?.push(term)) terms.set(tensor, [term]);
    return term;
  }
}
