import type { DeviceInfo } from '@lanewise/runtime';

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

/** Labels on the left, and texts in one column. */
export function table(rows: readonly (readonly [label: string, text: string])[]): string {
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  return rows
    .map(([label, text]) => label.padEnd(width) + text.replaceAll('\n', `\n${' '.repeat(width)}`))
    .join('\n');
}

export function describeDevice({ name, backend, engine, computeUnits, vectorWidths }: DeviceInfo): string {
  if (engine === backend) return name;
  return `${name}, ${computeUnits} × ${Math.max(...vectorWidths)} lanes`;
}
