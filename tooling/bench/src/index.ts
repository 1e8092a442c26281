/** What the GPU check uses. */
export { KERNELS } from './catalogue.js';
export { measureLoop } from './commands/loop.js';
export { measureReplay } from './commands/replay.js';
export { measureCopy } from './copy.js';
export { identify, SIZE_FOR, type Hardware } from './hardware.js';
export { measureHostTime } from './host-time.js';
export { DEFAULT_PEERS, openPeer } from './lineup.js';
export { MissingPeer, type Peer, type PeerName } from './peer.js';
export type { LanewiseSettings } from './peers/lanewise.js';
export { race, type RaceResult } from './race.js';
export { figureLine, raceHeading, raceRow } from './report.js';
export { routinePeers } from './routines/peers.js';
export {
  graphsAt,
  raceRoutine,
  routineFigures,
  routinesAt,
  type RoutineResult,
} from './routines/race-routines.js';
export type { Routine } from './routines/routine.js';
export { hostTimeFigure, ratioFigures, type Figure } from './targets.js';
export type { Size } from './workload.js';
