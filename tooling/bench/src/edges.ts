/** The edge detector of `npm start` on its sample photograph, from pixels on the host to edges on the host. */
import { EdgeDetector, plainCanny, readPicture, SAMPLE } from '@lanewise/examples/edges';
import { timeBatches, type Peer } from './peer.js';
import { openSubject, type LanewiseSettings } from './peers/lanewise.js';
import type { Check, Job } from './workload.js';

/** OpenCV breaks ties along a diagonal in another way. */
const LEAST_AGREEMENT = 0.98;

/** Of the pixels that either map marks, both mark nearly all. */
function agreesWith(answer: Uint8Array): Check {
  return (result) => {
    let [both, either] = [0, 0];
    answer.forEach((value, i) => {
      if (value && result[i]) both++;
      if (value || result[i]) either++;
    });
    return both >= LEAST_AGREEMENT * either ? undefined : `only ${both} of ${either} edge pixels agree`;
  };
}

const picture = await readPicture(SAMPLE);

/** It has one size. */
export const canny: Job = {
  kernel: { name: 'canny' },
  problem() {
    const { edges, thresholds } = plainCanny(picture);
    return {
      args: { ...picture, ...thresholds, edges: new Uint8Array(edges.length) },
      expected: { edges: agreesWith(edges) },
    };
  },
};

/** Like OpenCV, it keeps its arrays from one picture to the next. */
export function cannySubject(settings: LanewiseSettings): Peer<Job> {
  return {
    name: 'lanewise',
    description: settings.engine,
    enter: () => ({
      async round() {
        await using device = await openSubject(settings);
        using detector = new EdgeDetector(device, picture.width, picture.height);
        const edges = await detector.find(picture.rgba);
        const milliseconds = await timeBatches(async (repeats) => {
          for (let i = 0; i < repeats; i++) await detector.find(picture.rgba, edges);
        });
        return { outputs: new Map([['edges', edges]]), milliseconds };
      },
    }),
  };
}
