/** The operations that have no input. */
import { f32, type NumberType } from '@lanewise/core';
import { randomNormal, randomUniform } from '@lanewise/kernels';
import { checkedCount, checkOptions, encode } from '@lanewise/runtime/checks';
import type { Node, Operation, TensorElement } from '../tensor/operation.js';
import type { Shape } from '../tensor/shapes.js';

export interface NoiseOptions {
  /** With one, every plan draws the same series, on every backend. Without, each plan has its own. */
  readonly seed?: number | undefined;
}

/** Data on the host. A variable's is replaced, and never changed. */
export interface Stored {
  data: Float32Array | Int32Array | undefined;
}

export const VARIABLE: Operation<Stored> = { name: 'variable' };
export const CONSTANT: Operation<Stored> = { name: 'constant' };
/** One number everywhere, which takes no memory. */
export const LITERAL: Operation<number> = { name: 'literal' };

export function literalNode(
  caller: string,
  type: NumberType<TensorElement>,
  shape: Shape,
  value: number,
): Node {
  const [attributes] = encode(`A number that ${caller}() uses as ${type.name}`, [value], type.name);
  return { operation: LITERAL, inputs: [], attributes, type, shape };
}

function noise(name: string, draw: typeof randomUniform): Operation<NoiseOptions> {
  return {
    name,
    buffersBesideEpilogue: 2,
    run({ queue, node, out, epilogue, chance }) {
      const { seed, counterBuffer } = chance();
      draw(queue, out, { seed: node.attributes.seed ?? seed, counterBuffer, epilogue });
    },
  };
}

export const NOISE = { uniform: noise('uniform', randomUniform), normal: noise('normal', randomNormal) };

export function noiseNode(name: keyof typeof NOISE, shape: Shape, options: NoiseOptions): Node {
  checkOptions(`${name}()`, options, ['seed']);
  const { seed } = options;
  if (seed !== undefined) checkedCount(`${name}(): seed`, seed, Number.MAX_SAFE_INTEGER);
  return { operation: NOISE[name], inputs: [], attributes: { seed }, type: f32, shape };
}
