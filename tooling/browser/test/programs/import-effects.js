// Imports each argument, and prints as JSON what that did to the process.
import { createHook } from 'node:async_hooks';
import childProcess from 'node:child_process';
import { writeSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const effects = new Set();

const { stdout, stderr, env } = process;
function watch(label, owner, method) {
  owner[method] = () => effects.add(`${label}.${method}`);
}
watch('stdout', stdout, 'write');
watch('stderr', stderr, 'write');
watch('process', process, 'dlopen');
watch('child_process', childProcess, 'spawnSync');
watch('child_process', childProcess, 'execFileSync');
syncBuiltinESMExports();

function state() {
  const owners = { globalThis, env, Math, Symbol };
  for (const { name, prototype } of [Object, Array, Function, Promise])
    owners[`${name}.prototype`] = prototype;
  return [
    ...Object.entries(owners).flatMap(([label, owner]) =>
      Reflect.ownKeys(owner).map((key) => `${label}.${String(key)}`),
    ),
    ...process.eventNames().map((name) => `listener ${process.listenerCount(name)} of ${String(name)}`),
  ];
}

/** What Node's own loader makes. Timers, workers, children and sockets are none of these. */
const LOADING = /^(PROMISE|FSREQPROMISE|FILEHANDLE|FILEHANDLECLOSEREQ|TickObject|Microtask)$/;

const before = new Set(state());
createHook({ init: (_, type) => LOADING.test(type) || effects.add(type) }).enable();
for (const specifier of process.argv.slice(2)) await import(specifier);
writeSync(1, JSON.stringify([...effects, ...state().filter((item) => !before.has(item))]));
