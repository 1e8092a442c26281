import { timeRuns, type Peer } from '../peer.js';
import type { HostArray } from '../workload.js';

export const javascriptPeer: Peer = {
  name: 'js',
  description: `Node ${process.versions.node}, one thread`,
  enter: (workload, problem) => ({
    async round() {
      const args = structuredClone(problem.args);
      const run = (): void => {
        for (let i = 0; i < (problem.launches ?? 1); i++) workload.javascript(args);
      };
      run();
      const outputs = new Map(
        Object.keys(problem.expected).map((name) => [name, (args[name] as HostArray).slice()]),
      );
      return { outputs, milliseconds: await timeRuns(run) };
    },
  }),
};
