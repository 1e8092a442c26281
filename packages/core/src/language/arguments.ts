import { LanewiseError } from '../errors.js';
import type { BigIntType, ElementType } from '../ir/elements.js';
import { brand, hasBrand, type Branded } from './brand.js';
import type { KernelArray, ReadonlyKernelArray } from './context.js';
import { describeFound } from './describe.js';
import { isNumberType, type HoldsItems, type NumberType, type WideType } from './element-types.js';

/** The declaration of a buffer argument. `Item` is `bigint` for i64 and u64. */
export interface BufferArgument<
  Element extends ElementType = ElementType,
  Access extends 'input' | 'output' = 'input' | 'output',
  Item = unknown,
> extends Branded<'buffer argument'> {
  readonly access: Access;
  readonly type: NumberType<Element> & HoldsItems<Item>;
  /** Set by `withClampedOutputs` alone. */
  readonly clamps?: true;
}

/** A scalar argument is declared by its type alone, which is f32, f64, i32, u32, i64 or u64. */
export type ArgumentType = NumberType<'f32' | 'f64' | 'i32' | 'u32' | BigIntType> | BufferArgument;
export type KernelArgs = Readonly<Record<string, ArgumentType>>;

/** It goes by the token and not by its name, so that code that is generic in the name still sees numbers. */
type ItemOf<Argument> = Argument extends WideType | { readonly type: HoldsItems<bigint> } ? bigint : number;

type ValueOf<Argument> = Argument extends { readonly access: 'input' }
  ? ReadonlyKernelArray<ItemOf<Argument>>
  : Argument extends { readonly access: 'output' }
    ? KernelArray<ItemOf<Argument>>
    : ItemOf<Argument>;

/** A kernel's first parameter. */
export type ArgumentValues<Args extends KernelArgs> = { readonly [Name in keyof Args]: ValueOf<Args[Name]> };

function bufferArgument<Element extends ElementType, Access extends 'input' | 'output', Item>(
  access: Access,
  type: NumberType<Element> & HoldsItems<Item>,
): BufferArgument<Element, Access, Item> {
  if (!isNumberType(type)) {
    throw new LanewiseError(
      'invalid-kernel',
      `${access}() takes an element type, but got ${describeFound(type)}. Write ${access}(f32), with f32 imported from Lanewise.`,
    );
  }
  return brand('buffer argument', { access, type });
}

/** Declares a buffer that the kernel only reads. */
export function input<Element extends ElementType, Item = unknown>(
  type: NumberType<Element> & HoldsItems<Item>,
): BufferArgument<Element, 'input', Item> {
  return bufferArgument('input', type);
}

/** Declares a buffer that the kernel writes, and may read too. */
export function output<Element extends ElementType, Item = unknown>(
  type: NumberType<Element> & HoldsItems<Item>,
): BufferArgument<Element, 'output', Item> {
  return bufferArgument('output', type);
}

export function isBufferArgument(value: unknown): value is BufferArgument {
  return hasBrand(value, 'buffer argument');
}
