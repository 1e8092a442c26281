import { listDevices, type DeviceListing } from '../list-devices.js';
import { oneOf, parse, type Command } from './command.js';
import { describeDevice, formatBytes, table } from './layout.js';

const NAMES = ['cuda', 'webgpu', 'cpu', 'native', 'wasm', 'check', 'dummy'];

function describe(entry: DeviceListing): string {
  if (!entry.available) return `Not available. ${entry.reason}`;
  const { limits, features, notes } = entry.info;
  const facts = [
    describeDevice(entry.info),
    formatBytes(limits.memoryBytes),
    ...Object.entries(features).flatMap(([name, present]) => (present ? [name] : [])),
  ];
  return [facts.join(', ') + (entry.default ? ' (the default)' : ''), ...notes].join('\n');
}

export const devicesCommand: Command = {
  summary: 'lists the devices here, and what each missing one needs',
  help: `Usage: lanewise devices [NAME] [--json]

Starts each backend and engine, and lists them best first: what each is, or why it cannot start and what to do.

NAME is one of ${NAMES.join(', ')}. It lists only that, and the exit code is 1 if it cannot start.`,

  async run(args) {
    const name = oneOf('backend or engine', parse(args, {}).operand, NAMES);
    const entries = (await listDevices()).filter(
      ({ backend, engine }) => name === undefined || name === backend || name === engine,
    );
    const label = ({ backend, engine, index }: DeviceListing): string =>
      [backend, engine ?? index].join(' ').trim();
    return {
      data: entries,
      text: table(entries.map((entry) => [label(entry), describe(entry)])),
      failed: !entries.some(({ available }) => available),
    };
  },
};
