import { lavapipe, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, beforeAll, describe } from 'vitest';
import { ENGINES, type Engine } from '../src/whole/engines.js';

/** Defines the same tests for each engine that needs no GPU. `engine` works once they are running. */
export function describeEngines(define: (engine: () => Engine, name: string) => void) {
  const suite = (name: string) => {
    let engine: Engine;
    beforeAll(async () => void (engine = await ENGINES[name]()));
    afterAll(() => engine.device.dispose());
    define(() => engine, name);
  };
  for (const name of ['check', 'wasm', 'native']) describe(name, () => suite(name));
  describeWith(lavapipe, 'webgpu', (environment) => {
    Object.assign(process.env, environment);
    suite('webgpu');
  });
  describeWith(nvrtc, 'double', () => suite('double'));
}
