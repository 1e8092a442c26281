/** What a kernel's second parameter holds. A new built-in is one entry here, and its type in `Builtins`. */
import {
  byElement,
  ELEMENTS,
  hasAtomic,
  isBigIntType,
  type ArrayElement,
  type ElementType,
} from '../../ir/elements.js';
import type { AtomicOp, Axis, BuiltinName, Value } from '../../ir/nodes.js';
import { constant, FALSE, int, isConstant } from '../../ir/values.js';
import { declaredType, holdingOf } from '../../ir/word-pairs.js';
import type { Builtins } from '../../language/context.js';
import { bitcastAdvice, NUMBER_TYPES } from '../../language/element-types.js';
import { addArray, indexInto, requireWritable } from '../objects/memory.js';
import { toNumber } from '../operators/operands.js';
import type { Compilation } from '../paths/compilation.js';
import { distribute } from '../paths/flow.js';
import { cast, loadedAs, singleOf, toStored } from '../scalars/conversions.js';
import { bitsOf, compute, constantOf, float, fromBits, wrapsInCasts } from '../scalars/numbers.js';
import { namespace, noSuchKey } from '../terms/namespaces.js';
import {
  isNumeric,
  literal,
  mayBeBig,
  mismatch,
  UNDEFINED,
  type Memory,
  type Namespace,
  type Numeric,
  type Term,
} from '../terms/terms.js';
import { castToBig, countBits } from './bigint-functions.js';
import { onBits } from './globals.js';
import { argument, primitive, type Call } from './primitives.js';
import * as subgroups from './subgroups.js';

/** Runs once, at the start of the kernel. What it emits is dropped if nothing uses it. */
type Builtin = (c: Compilation, name: string) => Term;

const AXES = ['x', 'y', 'z'];

function callable(call: Call): Builtin {
  return (c, name) => primitive(c, name, call);
}

function axes(name: string, along: (axis: Axis) => Term): Namespace {
  const members = new Map(AXES.map((key, axis) => [key, along(axis as Axis)]));
  return namespace(`\`${name}\``, members, (key) => noSuchKey(`\`${name}\``, key, AXES));
}

function readId(c: Compilation, name: BuiltinName, axis: Axis): Value {
  const result = c.variable('i32');
  c.append({ kind: 'builtin', name, axis, args: [], result, at: c.at });
  return result;
}

function ids(name: BuiltinName): Builtin {
  return (c) => axes(name, (axis) => fromBits(c, readId(c, name, axis)));
}

function conversion(element: ElementType): Builtin {
  const call: Call = isBigIntType(element)
    ? castToBig(element)
    : (c, args) => cast(c, toNumber(c, argument(args, 0)), element);
  return (c, name) => ({ ...primitive(c, name, call), element });
}

function counting(op: 'popcount' | 'ctz'): Builtin {
  return callable((c, args) =>
    mayBeBig(argument(args, 0)) ? fromBits(c, countBits(c, op, args[0]!)) : onBits(op)(c, args),
  );
}

function elementOf(c: Compilation, term: Term): ElementType {
  if (term.kind === 'primitive' && term.element) return term.element;
  if (term.kind === 'choice') throw c.invalid('A type must be a constant. Choose it in `uses`.');
  throw c.invalid(mismatch('a type', term, 'Write one such as f32 or i32, taken from the second parameter.'));
}

function barrier(c: Compilation): Term {
  c.append({ kind: 'barrier', args: [], at: c.at });
  return UNDEFINED;
}

/** The threads of the group share the work, between barriers that keep it apart from the array's uses. */
function zeroTogether(c: Compilation, { array, info }: Memory, length: number): void {
  const [width, height, depth] = c.workgroup;
  const row = c.op('add', c.op('mul', readId(c, 'localId', 2), int(height)), readId(c, 'localId', 1));
  const first = c.op('add', c.op('mul', row, int(width)), readId(c, 'localId', 0));
  const zero = constant(ELEMENTS[info.element].loadsAs, 0);
  barrier(c);
  c.repeat(
    [first],
    ([index]) => c.op('le', int(length), index!),
    ([index]) => {
      c.append({ kind: 'store', array, args: [index!, zero], at: c.at });
      return [c.op('add', index!, int(width * height * depth))];
    },
  );
  barrier(c);
}

function scratch(space: 'shared' | 'local'): Builtin {
  return callable((c, args) => {
    const element = elementOf(c, argument(args, 0));
    c.noteType(element);
    const size = argument(args, 1);
    const length = isNumeric(size) ? constantOf(c, size) : undefined;
    if (length === undefined) {
      throw c.invalid(
        `The length of a ${space} array must be a constant. Compute it from literals, groupSize and \`uses\`.`,
      );
    }
    if (!Number.isInteger(length) || length < 1) {
      throw c.invalid(`The length of a ${space} array must be a positive integer, but is ${length}.`);
    }
    const held = isBigIntType(element) ? 2 * length : length;
    const memory = c.place.site.at(element, length).own((site): Memory => {
      const info = { space, name: `${space}(${element}, ${length})`, ...holdingOf(element), length: held };
      return { kind: 'memory', array: addArray(c, info), info, length: literal(length), site };
    });
    c.reservations.set(memory.array, c.at);
    if (!c.place.loops) return memory;
    if (space === 'local') c.append({ kind: 'clear', array: memory.array, args: [], at: c.at });
    else zeroTogether(c, memory, held);
    return memory;
  });
}

/** A number that is too large to win a minimum, or too small to win a maximum, must not wrap into one that does. */
function withinReach(c: Compilation, op: AtomicOp, number: Numeric, element: ArrayElement): Numeric {
  if (!ELEMENTS[element].integer) return number;
  if (op !== 'min' && (op !== 'max' || element === 'u32')) return number;
  const limit = NUMBER_TYPES[element](op === 'min' ? Infinity : -Infinity);
  return float(compute(c, op, number, literal(limit)));
}

function atomic(op: AtomicOp): Builtin {
  return callable((c, args) =>
    distribute(c, argument(args, 0), (target) => {
      if (target.kind === 'outOfBounds') return literal(0);
      if (target.kind !== 'memory' || target.info.space === 'local') {
        throw c.invalid(
          mismatch(
            'an output buffer or a shared array',
            target,
            'No other thread can see it, so write a plain assignment.',
          ),
        );
      }
      requireWritable(c, target);
      const { element, name } = target.info;
      if (!hasAtomic(declaredType(target.info), op)) {
        throw c.invalid(
          `Atomics work on i32 and u32, and atomicAdd, atomicMin and atomicMax on f32 and f64 too, but \`${name}\` holds ${declaredType(target.info)}. Keep the values in an i32 array.`,
        );
      }
      const index = indexInto(c, target, argument(args, 1));
      const values = (op === 'compareExchange' ? [2, 3] : [2]).map((i) =>
        toStored(c, withinReach(c, op, toNumber(c, argument(args, i)), element), element),
      );
      const result = c.variable(ELEMENTS[element].loadsAs);
      c.append({ kind: 'atomic', op, array: target.array, args: [index, ...values], result, at: c.at });
      return loadedAs(c, element, result);
    }),
  );
}

const bitcast: Call = (c, args) => {
  const element = elementOf(c, argument(args, 0));
  if (isBigIntType(element) || ELEMENTS[element].bytes !== 4) throw c.invalid(bitcastAdvice(element));
  const number = toNumber(c, argument(args, 1));
  const isInteger = number.kind === 'number' && number.reading === 'quotient' ? FALSE : wrapsInCasts(number);
  const ofFloat = (): Value => c.op('bitcast', singleOf(c, number));
  const bits = isConstant(isInteger, 0)
    ? ofFloat()
    : c.select(isInteger, bitsOf(c, number), isConstant(isInteger, 1) ? int(0) : ofFloat());
  return loadedAs(c, element, element === 'f32' ? c.unfolded('bitcast', 'f32', bits) : bits);
};

const BUILTINS: Readonly<Record<keyof Builtins, Builtin>> = {
  globalId: ids('globalId'),
  localId: ids('localId'),
  groupId: ids('groupId'),
  groupCount: ids('groupCount'),
  groupSize: (c, name) => axes(name, (axis) => literal(c.workgroup[axis])),
  shared: scratch('shared'),
  local: scratch('local'),
  barrier: callable(barrier),
  atomicAdd: atomic('add'),
  atomicSub: atomic('sub'),
  atomicMin: atomic('min'),
  atomicMax: atomic('max'),
  atomicAnd: atomic('and'),
  atomicOr: atomic('or'),
  atomicXor: atomic('xor'),
  atomicExchange: atomic('exchange'),
  atomicCompareExchange: atomic('compareExchange'),
  ...byElement(conversion),
  popcount: counting('popcount'),
  countTrailingZeros: counting('ctz'),
  mulHigh: callable(onBits('mulHigh')),
  mulHighUnsigned: callable(onBits('mulHighU', 'unsigned')),
  bitcast: callable(bitcast),
  subgroupSize: subgroups.subgroupSize,
  subgroupLane: subgroups.subgroupLane,
  subgroupAdd: callable(subgroups.arithmetic('add')),
  subgroupMul: callable(subgroups.arithmetic('mul')),
  subgroupMin: callable(subgroups.arithmetic('min')),
  subgroupMax: callable(subgroups.arithmetic('max')),
  subgroupAnd: callable(subgroups.bitwise('and')),
  subgroupOr: callable(subgroups.bitwise('or')),
  subgroupXor: callable(subgroups.bitwise('xor')),
  subgroupAll: callable(subgroups.vote('and')),
  subgroupAny: callable(subgroups.vote('or')),
  subgroupBallot: callable(subgroups.ballot),
  subgroupInclusiveAdd: callable(subgroups.arithmetic('inclusiveAdd')),
  subgroupExclusiveAdd: callable(subgroups.arithmetic('exclusiveAdd')),
  subgroupBroadcast: callable(subgroups.shuffle(subgroups.namedLane)),
  subgroupBroadcastFirst: callable(subgroups.shuffle(subgroups.firstLane)),
  subgroupElect: callable(subgroups.elect),
  subgroupShuffle: callable(subgroups.shuffle(subgroups.namedLane)),
  subgroupShuffleXor: callable(subgroups.shuffle(subgroups.relativeLane('xor'))),
  subgroupShuffleUp: callable(subgroups.shuffle(subgroups.relativeLane('sub'))),
  subgroupShuffleDown: callable(subgroups.shuffle(subgroups.relativeLane('add'))),
};

/** The first call must come at the start of the kernel, where every path can see what it emits. */
export function builtinsOf(c: Compilation): ReadonlyMap<string, Term> {
  return c.root
    .at('builtins')
    .own(() => new Map(Object.entries(BUILTINS).map(([name, create]) => [name, create(c, name)])));
}
