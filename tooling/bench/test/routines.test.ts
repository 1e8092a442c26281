import { expect, test } from 'vitest';
import { javascriptPeer } from '../src/peers/javascript.js';
import { lanewisePeer } from '../src/peers/lanewise.js';
import { routinePeers } from '../src/routines/peers.js';
import { graphsAt, raceRoutine, routineFigures, routinesAt } from '../src/routines/race-routines.js';

const settings = { engine: 'wasm', mode: 'checked' } as const;
const peers = routinePeers([await lanewisePeer(settings), javascriptPeer], settings);

test.each([...routinesAt('small', settings.engine), ...graphsAt('small')])(
  '$title passes its check, which refuses a routine that does nothing',
  async (routine) => {
    expect((await raceRoutine(routine, 'small', peers, 1)).faults).toEqual({});
    const idle = await raceRoutine({ ...routine, enqueue() {} }, 'small', peers, 1);
    expect(idle.faults.lanewise).toMatch(/^wrong result in /);
  },
);

test('each routine is held to its own target, over the shapes that both peers got right', () => {
  const result = (milliseconds) => ({ name: '', routine: 'matmul', faults: {}, launches: 1, milliseconds });
  const results = [result({ lanewise: 1, cupy: 4 }), result({ lanewise: 16, cupy: 1 }), result({ cupy: 1 })];
  expect(routineFigures(results, 'cuda')).toMatchObject([{ value: 0.5, atLeast: 0.7 }]);
});
