/** A worker's script. After a change to it or to what it imports, run `npm run worker-text` in this package. */
import { webAssembly } from '../web-assembly.js';
import { Member } from './member.js';
import type { News, Priming, Reply, Request } from './messages.js';
import { Soloist } from './soloist.js';

declare const self: {
  addEventListener(type: 'message', listener: (event: { data: Request }) => void): void;
  postMessage(reply: Reply, transfer?: ArrayBuffer[]): void;
};

const reply = (message: Reply, transfer: ArrayBuffer[] = []): void => self.postMessage(message, transfer);
let member: Member | undefined;
let soloist: Soloist | undefined;

function prime({ module, isShared }: Priming): void {
  const { Instance, Memory } = webAssembly();
  const memory = new Memory({ initial: 1, maximum: 1, shared: isShared });
  new Instance(module, { env: { memory } }).exports.run(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  reply({ kind: 'answer' });
}

self.addEventListener('message', ({ data: request }) => {
  if (request.kind === 'prime') prime(request);
  else if (request.kind === 'join') member = new Member(request, reply);
  else if (member) member.hear(request as News);
  else for (const steps = (soloist ??= new Soloist(reply)).serve(request); !steps.next().done;);
  member?.workUntilNews();
});
reply({ kind: 'ready' });
