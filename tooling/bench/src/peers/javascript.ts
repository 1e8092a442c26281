import { timeRuns, type Peer } from '../peer.js';
import type { HostArray, Job } from '../workload.js';

/** For the jobs that JavaScript has a built-in for. */
export const javascriptPeer: Peer<Job> = {
  name: 'js',
  description: `the built-ins of Node ${process.versions.node}, one thread`,
  covers: (job) => job.javascript !== undefined,
  enter: (job, { args, expected }) => ({
    async round() {
      const own = structuredClone(args);
      const milliseconds = await timeRuns(() => job.javascript!(own));
      return {
        outputs: new Map(Object.keys(expected).map((name) => [name, own[name] as HostArray])),
        milliseconds,
      };
    },
  }),
};
