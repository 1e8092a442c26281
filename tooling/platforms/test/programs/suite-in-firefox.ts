import { runSuite } from './suite.js';

declare function dump(text: string): void;

const print = (line: string) => dump(`${line}\n`);
addEventListener('error', ({ message }) => print(`error ${message}`));
addEventListener('unhandledrejection', ({ reason }) => print(`error ${reason}`));

const result = await runSuite(JSON.parse(decodeURIComponent(location.hash.slice(1))), print);
print(`result ${JSON.stringify({ ...result, isolated: crossOriginIsolated })}`);
