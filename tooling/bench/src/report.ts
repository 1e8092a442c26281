import type { PeerName } from './peer.js';
import type { RaceResult } from './race.js';
import { meetsTarget, speedup, type Figure } from './targets.js';

function row(name: string, cells: readonly string[]): string {
  return name.padEnd(20) + cells.map((cell) => cell.padStart(12)).join('');
}

function rivals(peers: readonly PeerName[]): PeerName[] {
  return peers.includes('lanewise') ? peers.filter((peer) => peer !== 'lanewise') : [];
}

export function raceHeading(title: string, peers: readonly PeerName[]): string {
  return row(title, [...peers.map((peer) => `${peer} ms`), ...rivals(peers).map((peer) => `vs ${peer}`)]);
}

function timeText({ milliseconds, faults }: RaceResult, peer: PeerName): string {
  const time = milliseconds[peer];
  return time?.toFixed(time < 1 ? 3 : 2) ?? (faults[peer] ? 'FAILED' : '-');
}

export function raceRow(result: RaceResult, peers: readonly PeerName[]): string {
  const times = peers.map((peer) => timeText(result, peer));
  const ratios = rivals(peers).map((peer) => speedup(result, peer)?.toFixed(2).concat('×') ?? '-');
  return row(result.name, [...times, ...ratios]);
}

export function figureLine(figure: Figure): string {
  const { label, value, unit, atLeast, atMost } = figure;
  const line = `${label.padEnd(50)}${value.toFixed(2).padStart(11)} ${unit.padEnd(8)}`;
  if (atLeast === undefined && atMost === undefined) return line.trimEnd();
  const target = atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`;
  return `${line}target ${target}: ${meetsTarget(figure) ? 'met' : 'MISSED'}`;
}
