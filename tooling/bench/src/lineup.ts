/** Which peers race on which engine. */
import { peerLanes } from './hardware.js';
import type { Peer, PeerName } from './peer.js';
import { cPeer } from './peers/c.js';
import { cudaPeer } from './peers/cuda.js';
import { ispcPeer } from './peers/ispc.js';
import { javascriptPeer } from './peers/javascript.js';
import { lanewisePeer, type Engine, type LanewiseSettings } from './peers/lanewise.js';
import { pythonPeer, tensorPeer } from './peers/libraries.js';
import { poclPeer } from './peers/pocl.js';
import { wgslPeer } from './peers/wgsl.js';

export const DEFAULT_PEERS: Readonly<Record<Engine, readonly PeerName[]>> = {
  native: ['lanewise', 'pocl', 'c', 'ispc', 'openblas', 'opencv'],
  wasm: ['lanewise', 'pocl', 'c', 'ispc', 'jax', 'tfjs', 'opencv'],
  webgpu: ['lanewise', 'wgsl'],
  cuda: ['lanewise', 'cuda', 'cupy', 'torch'],
};

/** Rejects with `MissingPeer` if the peer is not installed. */
export async function openPeer(
  name: PeerName,
  settings: LanewiseSettings,
  threads: number,
  scratch: string,
): Promise<Peer> {
  switch (name) {
    case 'lanewise':
      return lanewisePeer(settings);
    case 'pocl':
      return poclPeer(scratch, threads);
    case 'c':
      return cPeer(scratch, threads, await peerLanes(settings));
    case 'ispc':
      return ispcPeer(scratch, threads, await peerLanes(settings));
    case 'js':
      return javascriptPeer;
    case 'jax':
    case 'tfjs':
      return tensorPeer(name, scratch, threads);
    case 'openblas':
    case 'opencv':
      return pythonPeer(name, scratch, threads);
    case 'wgsl':
      return wgslPeer();
    case 'cuda':
      return cudaPeer(settings.index ?? 0);
    case 'cupy':
    case 'torch':
      return pythonPeer(name, scratch, settings.index ?? 0);
  }
}
