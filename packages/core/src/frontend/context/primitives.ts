/** The functions that the language itself provides. */
import type { Compilation } from '../paths/compilation.js';
import { missing, type Primitive, type Term } from '../terms/terms.js';

export type Call = (c: Compilation, args: readonly Term[]) => Term;

export function primitive(c: Compilation, name: string, call: Call): Primitive {
  return { kind: 'primitive', name, call: (args) => call(c, args) };
}

export function argument(args: readonly Term[], index: number): Term {
  return args[index] ?? missing(`The call passes no argument ${index + 1}. Add it.`);
}
