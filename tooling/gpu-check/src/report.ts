import { figureLine, raceHeading, raceRow, ratioFigures, type PeerName } from '@lanewise/bench';
import type { Gpu, Message } from './messages.js';
import { SUITE_NAMES } from './suites.js';

const MAX_FAULTS_SHOWN = 8;
const MAX_FAULT_CHARACTERS = 1200;

function only<Kind extends Message['kind']>(
  kind: Kind,
  messages: readonly Message[],
): Extract<Message, { kind: Kind }>[] {
  return messages.filter((message): message is Extract<Message, { kind: Kind }> => message.kind === kind);
}

/** What makes the check fail. A missed speed target does not, and nor does a peer that failed. */
export function faultsIn(messages: readonly Message[]): string[] {
  return messages.flatMap((message) => {
    if (message.kind === 'stopped') return message.reason;
    if (message.kind === 'test' && message.status === 'failed') return `${message.name}: ${message.message}`;
    const fault = message.kind === 'race' && message.result.faults.lanewise;
    return fault ? `${message.result.name}: ${fault}` : [];
  });
}

export function reportOn({ settings, hardware }: Gpu, messages: readonly Message[]): string[] {
  const tallies = SUITE_NAMES.map((suite) => {
    const tests = only('test', messages).filter((test) => test.suite === suite);
    const counts = ['passed', 'failed', 'skipped'].map(
      (status) => `${tests.filter((test) => test.status === status).length} ${status}`,
    );
    return `${suite}: ${counts.join(', ')}`;
  });
  const results = only('race', messages).map(({ result }) => result);
  const peers = [
    ...new Set(results.flatMap(({ milliseconds, faults }) => Object.keys({ ...milliseconds, ...faults }))),
  ] as PeerName[];
  const figures = [
    ...ratioFigures(
      results.filter((result) => !('routine' in result)),
      settings.engine,
    ),
    ...only('figures', messages).flatMap((message) => message.figures),
  ];
  const faults = faultsIn(messages);
  const stops = only('stopped', messages).map(({ reason }) => reason);
  const shown = faults.filter((fault, at) => at < MAX_FAULTS_SHOWN || stops.includes(fault));
  return [
    `${settings.engine} on ${hardware.name}, a ${hardware.kind}`,
    ...tallies,
    ...(results.length > 0
      ? [raceHeading('', peers), ...results.map((result) => raceRow(result, peers))]
      : []),
    ...(hardware.kind === 'test double'
      ? figures.map(({ label, value, unit }) => ({ label, value, unit }))
      : figures
    ).map(figureLine),
    ...only('note', messages).map(({ text }) => text),
    ...results.flatMap(({ name, faults: { lanewise: _ours, ...theirs } }) =>
      Object.entries(theirs).map(([peer, fault]) => `${peer} failed on ${name}: ${fault}`),
    ),
    ...shown.map((fault) => `FAILED ${fault.slice(0, MAX_FAULT_CHARACTERS)}`),
  ];
}
