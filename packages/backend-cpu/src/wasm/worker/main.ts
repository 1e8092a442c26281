/** A worker's script. After a change to it or to what it imports, run `npm run worker-text` in this package. */
import { Member } from './member.js';
import type { News, Reply, Request } from './messages.js';
import { Soloist } from './soloist.js';

declare const self: {
  addEventListener(type: 'message', listener: (event: { data: Request }) => void): void;
  postMessage(reply: Reply, transfer?: ArrayBuffer[]): void;
};

const reply = (message: Reply, transfer: ArrayBuffer[] = []): void => self.postMessage(message, transfer);
let member: Member | undefined;
let soloist: Soloist | undefined;

self.addEventListener('message', ({ data: request }) => {
  if (request.kind === 'join') member = new Member(request, reply);
  else if (member) member.hear(request as News);
  else for (const steps = (soloist ??= new Soloist(reply)).serve(request); !steps.next().done;);
  member?.workUntilNews();
});
reply({ kind: 'ready' });
