import { expect, test } from 'vitest';
import { targetFor } from './target.js';

const NVRTC = {
  '12.0': { major: 12, minor: 0, architectures: [70, 72, 75, 80, 86, 87, 89, 90] },
  '12.8': { major: 12, minor: 8, architectures: [70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 120] },
  '13.0': { major: 13, minor: 0, architectures: [75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121] },
};

test.each([
  ['12.8', 103, 100, 'a cubin'],
  ['12.8', 121, 120, 'a cubin'],
  ['12.0', 88, 86, 'a cubin'],
  ['12.0', 72, 72, 'a cubin'],
  ['12.0', 87, 87, 'a cubin'],
  ['12.8', 101, 101, 'a cubin'],
  ['13.0', 110, 110, 'a cubin'],
  ['13.0', 101, 100, 'PTX'],
  ['12.8', 110, 100, 'PTX'],
] as const)(
  'NVRTC %s gives a card of capability %d the code of %d, as %s',
  (version, capability, architecture, form) => {
    expect(targetFor(NVRTC[version], { capability, driverVersion: 13_000 })).toEqual({
      architecture,
      toPtx: form === 'PTX',
    });
  },
);
