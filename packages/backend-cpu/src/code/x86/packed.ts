/** The rules for operations on lanes of 8 and 16 bits. */
import { wordsOf, type PackedOperation } from '../../machine/program.js';
import type { Rule, Rules } from '../architecture.js';
import { sizeOf } from '../builder.js';
import { permuteWords, upperHalf } from './lanes.js';
import { compareLanes, vectorOf } from './masks.js';
import { op, type Name } from './table.js';
import { plain } from './vectors.js';

type PackedRule = Rule<PackedOperation>;

function sized(bytes: Name, words: Name): PackedRule {
  return (b, operation) => plain(operation.bits === 8 ? bytes : words)(b, operation);
}

function lanewise(
  stem: 'add' | 'sub' | 'abs' | 'avg' | `${'add' | 'sub'}${'s' | 'us'}` | `${'min' | 'max'}${'s' | 'u'}`,
): PackedRule {
  return sized(`vp${stem}b`, `vp${stem}w`);
}

function comparison(name: 'eq' | 'lt'): PackedRule {
  return (b, { args: [x, y], bits, result }) =>
    compareLanes(b, name, bits === 8 ? 'b' : 'w', sizeOf(result), vectorOf(b, x!), vectorOf(b, y!));
}

function shift(name: 'sll' | 'srl' | 'sra'): PackedRule {
  return (b, { args: [a, count], result }) => {
    const [size, vector] = [sizeOf(result), vectorOf(b, a!)];
    if (count!.kind === 'constant') return b.vector(op(`vp${name}w`), size, [vector], count!.value);
    const given = b.register(count!);
    return b.vector(op(`vp${name}w_by`), size, [
      vector,
      b.derived(given, 'count', () => b.vector(op('vmovd'), 16, [given])),
    ]);
  };
}

function widen(sign: 's' | 'z', isHigh: boolean): PackedRule {
  return (b, { args, bits, result }) => {
    const [size, vector] = [sizeOf(result), vectorOf(b, args[0]!)];
    return b.vector(op(`vpmov${sign}x${bits === 8 ? 'bw' : 'wd'}`), size, [
      isHigh ? upperHalf(b, vector, size) : vector,
    ]);
  };
}

/** The instruction packs each block apart. */
function pack(sign: 'ss' | 'us'): PackedRule {
  return (b, operation) => {
    const half = wordsOf(operation.result) / 2;
    const words = Array.from(
      { length: 2 * half },
      (_, at) => 4 * ((at % half) >> 1) + (at < half ? 0 : 2) + (at & 1),
    );
    return permuteWords(b, sized(`vpack${sign}wb`, `vpack${sign}dw`)(b, operation), words);
  };
}

export const PACKED_RULES: Rules['packed'] = {
  add: lanewise('add'),
  sub: lanewise('sub'),
  abs: lanewise('abs'),
  eq: comparison('eq'),
  lt: comparison('lt'),
  min: lanewise('mins'),
  max: lanewise('maxs'),
  minU: lanewise('minu'),
  maxU: lanewise('maxu'),
  addSaturated: lanewise('adds'),
  subSaturated: lanewise('subs'),
  addSaturatedU: lanewise('addus'),
  subSaturatedU: lanewise('subus'),
  averageU: lanewise('avg'),
  mul: plain('vpmullw'),
  mulHigh: plain('vpmulhw'),
  mulHighU: plain('vpmulhuw'),
  shl: shift('sll'),
  shr: shift('sra'),
  shrU: shift('srl'),
  widenLow: widen('s', false),
  widenHigh: widen('s', true),
  widenLowU: widen('z', false),
  widenHighU: widen('z', true),
  pack: pack('ss'),
  packU: pack('us'),
  zipLow: sized('vpunpcklbw', 'vpunpcklwd'),
  zipHigh: sized('vpunpckhbw', 'vpunpckhwd'),
  swizzle: plain('vpshufb'),
};
