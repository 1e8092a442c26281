import type { Memory } from '../../protocol.js';
import { bar, element, hint, table, track } from '../dom.js';
import { formatBytes, formatCount } from '../format.js';

export function memoryOf(memory: Memory | undefined): HTMLElement[] {
  if (!memory) return [hint('Run a program to its end, and its use of memory appears here.')];
  const { usage, allocations } = memory;
  const totals = Object.entries({
    'In use': formatBytes(usage.bytesInUse),
    'Peak in use': formatBytes(usage.peakBytesInUse),
    Reserved: formatBytes(usage.bytesReserved),
    Buffers: formatCount(usage.allocations),
  }).map(([name, value]) => element('div', {}, element('dt', {}, name), element('dd', {}, value)));
  const peak = usage.peakBytesInUse || 1;
  const rows = allocations.map(({ type, length, bytes, bytesInUse }) => [
    `${type} × ${formatCount(length)}`,
    formatBytes(bytes),
    formatBytes(bytesInUse),
    track(bar((bytesInUse - bytes) / peak, bytes / peak)),
  ]);
  return [
    element('dl', { className: 'totals' }, ...totals),
    table('Allocations', ['Allocation', 'Size', 'In use after', 'Share of the peak'], rows),
    hint("Reserved is what the device's pools hold, for these buffers and for later ones."),
  ];
}
