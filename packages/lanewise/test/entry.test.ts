import * as commandBuffer from '@lanewise/command-buffer';
import * as core from '@lanewise/core';
import * as graph from '@lanewise/graph';
import * as runtime from '@lanewise/runtime';
import * as lanewise from 'lanewise';
import { expect, test } from 'vitest';

test('the list of exports leaves out no function or element type of the packages below', () => {
  const below = Object.entries({ ...core, ...runtime, ...commandBuffer, ...graph });
  const missing = below.filter(([name, value]) => Reflect.get(lanewise, name) !== value);
  expect(missing.map(([name]) => name)).toEqual([]);
});
