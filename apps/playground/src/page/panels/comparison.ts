import type { Engine } from '../../protocol.js';
import { agreementOf, AGREEMENT_RULE, type Figures } from '../agreement.js';
import { bar, element, hint, table, track } from '../dom.js';
import { ENGINE_NAMES } from '../engines.js';
import { formatMs, formatNumber } from '../format.js';
import type { Outcome } from '../sandbox.js';

/** The first that finishes is the reference for the rest. The slowest is last. */
export const COMPARED: readonly Engine[] = ['javascript', 'wasm', 'webgpu', 'check'];

export interface Entry {
  readonly engine: Engine;
  readonly outcome: Outcome | { readonly type: 'waiting' | 'running' | 'absent' };
  readonly figures: Figures;
}

const STATES = { waiting: 'Waiting', running: 'Running…', stopped: 'Stopped', absent: 'Not in this browser' };

function remark(verdict: string, detail = '', className = ''): HTMLElement {
  const word = element('strong', { className }, verdict);
  return element('div', { className: 'remark' }, word, element('small', {}, detail));
}

function resultOf(entry: Entry, reference: Entry | undefined): HTMLElement {
  const { outcome, figures } = entry;
  if (outcome.type === 'failed') return remark('Failed', outcome.problem.message, 'bad');
  if (outcome.type !== 'finished') return remark(STATES[outcome.type]);
  if (entry === reference) return remark('Reference');
  if (figures.size + reference!.figures.size === 0)
    return remark('Nothing to compare', 'The program shows no figure.');
  const { verdict, detail } = agreementOf(figures, reference!.figures);
  return remark(verdict, detail, verdict === 'Differs' ? 'bad' : 'good');
}

export function comparisonOf(entries: readonly Entry[]): HTMLElement[] {
  if (entries.length === 0)
    return [hint('"Compare all" runs the program on every backend here, and as plain JavaScript.')];
  const timings = entries.map(({ outcome }) => (outcome.type === 'finished' ? outcome.timing : undefined));
  const first = timings.findIndex(Boolean);
  const speeds = timings.map((timing) => (timing?.kernelMs ? timings[first]!.kernelMs / timing.kernelMs : 0));
  const rows = entries.map((entry, index) => {
    const [timing, speed] = [timings[index], speeds[index]!];
    return [
      remark(ENGINE_NAMES[entry.engine], entry.engine === 'webgpu' ? timing?.device : ''),
      resultOf(entry, entries[first]),
      timing && formatMs(timing.kernelMs),
      timing && formatMs(timing.wallMs),
      speed > 0 && `${formatNumber(speed, 2)}×`,
      speed > 0 && track(bar(0, speed / Math.max(...speeds))),
    ];
  });
  return [
    table('Comparison', ['Backend', 'Result', 'Kernels', 'First run', 'Speed', ''], rows),
    hint(
      'Kernels is the best of up to three runs. First run is the whole program, with compilation and transfers.',
    ),
    hint(
      "Plain JavaScript calls each kernel's own function once for each thread, on one core, and pauses it at each barrier. The native engine and CUDA need Node.",
    ),
    hint(AGREEMENT_RULE),
  ];
}
