/** A kernel must give JavaScript's answer. It may fail only where JavaScript throws, or a value leaves 64 bits. */
import { f32, i32, i64, input, kernel, LanewiseError, output, u64, type Device } from 'lanewise';
import { Random } from '../random.js';
import { PARAMETERS, randomBody, randomWords } from './program.js';

type Row = readonly [u: bigint, v: bigint, s: bigint, t: bigint, n: number, x: number];

interface Trial {
  readonly row: Row;
  /** Missing if JavaScript throws. */
  readonly answer?: bigint;
  readonly isWide: boolean;
}

const ROWS = 70;
/** Each row that may fail takes a launch of its own. */
const DOUBTFUL_ROWS = 12;
const ARGS = { us: input(u64), ss: input(i64), ns: input(i32), xs: input(f32), out: output(u64) };

function load(text: string): never {
  // oxlint-disable-next-line no-implied-eval
  return new Function(`return ${text}`)() as never;
}

function randomRow(random: Random): Row {
  const isSmall = random.chance(0.4);
  const unsigned = (): bigint => (isSmall ? BigInt(random.between(0, 999)) : randomWords(random));
  const signed = (): bigint => BigInt.asIntN(64, random.chance(0.5) ? unsigned() : -unsigned());
  const x = Math.fround(Number(signed()) / random.pick([1, 1, 1, 4]));
  return [unsigned(), unsigned(), signed(), signed(), Number(BigInt.asIntN(32, signed())), x];
}

function plainRun(body: string, rows: readonly Row[]): Trial[] {
  const run: (watch: (value: bigint) => bigint, ...row: Row) => bigint = load(
    `(watch, ${PARAMETERS}) => { ${body.replaceAll('«', 'watch(').replaceAll('»', ')')} }`,
  );
  return rows.flatMap((row): Trial[] => {
    let [isWide, isHuge] = [false, false];
    const watch = (value: bigint): bigint => {
      isWide ||= value < -(2n ** 63n) || value >= 2n ** 64n;
      isHuge ||= BigInt.asIntN(1000, value) !== value;
      return isHuge ? 0n : value;
    };
    try {
      const answer = BigInt.asUintN(64, run(watch, ...row));
      return isHuge ? [] : [{ row, answer, isWide }];
    } catch {
      return isHuge ? [] : [{ row, isWide }];
    }
  });
}

/** Gives how many rows had an answer, and a report of the first that is wrong. */
export async function judgeBigInts(
  device: Device,
  seed: number,
): Promise<{ answered: number; report?: string }> {
  const random = new Random(seed);
  const body = randomBody(random);
  const text = body.replaceAll('«', '(').replaceAll('»', ')');
  const subject = kernel(
    { args: ARGS },
    load(`({ us, ss, ns, xs, out }, { globalId: { x: at } }) => {
      out[at] = ((${PARAMETERS}) => { ${text} })(us[2 * at], us[2 * at + 1], ss[2 * at], ss[2 * at + 1], ns[at], xs[at]); }`),
  );
  const trials = plainRun(
    body,
    Array.from({ length: ROWS }, () => randomRow(random)),
  );
  const isSure = ({ answer, isWide }: Trial): boolean => answer !== undefined && !isWide;
  const doubtful = trials.filter((trial) => !isSure(trial)).slice(0, DOUBTFUL_ROWS);
  let answered = 0;
  for (const batch of [trials.filter(isSure), ...doubtful.map((trial) => [trial])].filter(
    ({ length }) => length,
  )) {
    const rows = batch.map(({ row }) => row);
    const args = {
      us: device.upload(BigUint64Array.from(rows.flatMap(([u, v]) => [u, v]))),
      ss: device.upload(BigInt64Array.from(rows.flatMap(([, , s, t]) => [s, t]))),
      ns: device.upload(Int32Array.from(rows, (row) => row[4])),
      xs: device.upload(Float32Array.from(rows, (row) => row[5])),
      out: device.alloc(u64, rows.length),
    };
    const fault = ({ row, answer }: Trial, found: unknown): { answered: number; report: string } => ({
      answered,
      report: `seed ${seed}: ${text}\n  for ${row.join(', ')}\n  gives ${String(found)}, and JavaScript ${answer ?? 'throws'}`,
    });
    try {
      device.launch(subject, args, { threads: [rows.length] });
      await device.sync();
      const found = await args.out.read();
      const wrong = batch.findIndex(({ answer }, i) => answer !== found[i]);
      if (wrong >= 0) return fault(batch[wrong]!, found[wrong]);
      answered += rows.length;
    } catch (error) {
      const { answer, isWide } = batch[0]!;
      const code = error instanceof LanewiseError && error.position && error.code;
      const isDue = code === 'integer-overflow' ? isWide : code === 'range-error' && answer === undefined;
      if (!isDue) return fault(batch[0]!, error);
    } finally {
      for (const buffer of Object.values(args)) buffer.dispose();
    }
  }
  return { answered };
}
