import type { Device, DeviceBuffer } from 'lanewise';
import { timeBatches, timeRuns, type Peer } from '../peer.js';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import type { HostArray, Job } from '../workload.js';
import type { Resident, Routine } from './routine.js';

/**
 * Untuned, as a user first meets it. Like its rivals it stays open between rounds, and is timed run by run on wasm
 * and else in batches.
 */
function subject(settings: LanewiseSettings, description: string): Peer<Routine> {
  let opening: Promise<Device> | undefined;
  return {
    name: 'lanewise',
    description,
    enter: (routine, { args, expected }) => ({
      async round() {
        const device = await (opening ??= openSubject(settings));
        using plan = await routine.compile?.(device);
        const buffers = new Map<string, DeviceBuffer>();
        try {
          for (const [name, value] of Object.entries(args)) {
            if (typeof value !== 'number') buffers.set(name, device.upload(value));
          }
          const resident: Resident = (name) => buffers.get(name) as DeviceBuffer<'f32'>;
          const run = (repeats = 1): Promise<void> => {
            for (let i = 0; i < repeats; i++) routine.enqueue(device, resident, plan);
            return device.sync();
          };
          await run();
          const outputs = new Map<string, HostArray>();
          for (const name of Object.keys(expected)) outputs.set(name, await resident(name).read());
          return { outputs, milliseconds: await (settings.engine === 'wasm' ? timeRuns : timeBatches)(run) };
        } finally {
          for (const buffer of buffers.values()) buffer.dispose();
        }
      },
    }),
  };
}

const LIBRARIES = ['js', 'openblas', 'jax', 'tfjs', 'cupy', 'torch'];

/** Those of the peers that have routines of their own. */
export function routinePeers(peers: readonly Peer[], settings: LanewiseSettings): Peer<Routine>[] {
  return peers.flatMap((peer) => {
    if (peer.name === 'lanewise') return subject(settings, peer.description);
    // A library is told only a job's name and arguments.
    return LIBRARIES.includes(peer.name) ? (peer as Peer<Job>) : [];
  });
}
