import type { PeerName } from './peer.js';
import type { RaceResult } from './race.js';
import { speedup, type Figure } from './targets.js';

function row(name: string, cells: readonly string[]): string {
  return name.padEnd(20) + cells.map((cell) => cell.padStart(13)).join('');
}

function rivals(peers: readonly PeerName[]): PeerName[] {
  return peers.includes('lanewise') ? peers.filter((peer) => peer !== 'lanewise') : [];
}

export function raceHeading(title: string, peers: readonly PeerName[]): string {
  return row(title, [...peers.map((peer) => `${peer} ms`), ...rivals(peers).map((peer) => `vs ${peer}`)]);
}

export function raceRow(result: RaceResult, peers: readonly PeerName[]): string {
  const times = peers.map((peer) => result.milliseconds[peer]?.toFixed(2) ?? 'FAILED');
  const ratios = rivals(peers).map((peer) => speedup(result, peer)?.toFixed(2).concat('×') ?? '-');
  return row(result.name, [...times, ...ratios]);
}

export function figureLine({ label, value, unit, atLeast, atMost }: Figure): string {
  const line = `${label.padEnd(50)}${value.toFixed(2).padStart(11)} ${unit.padEnd(8)}`;
  const verdict = (met: boolean): string => (met ? 'met' : 'MISSED');
  if (atLeast !== undefined) return `${line}target ≥ ${atLeast}: ${verdict(value >= atLeast)}`;
  if (atMost !== undefined) return `${line}target ≤ ${atMost}: ${verdict(value <= atMost)}`;
  return line.trimEnd();
}
