import { fork } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Message, Task } from './messages.js';

/** Runs `program` on a task, and gives all that it told. The last is `stopped` unless it ended well and in time. */
export function supervise(program: string, task: Task, seconds: number): Promise<Message[]> {
  // An empty cache makes every kernel go through the compiler.
  const scratch = mkdtempSync(join(tmpdir(), 'lanewise-gpu-check-'));
  const child = fork(program, ['--task', JSON.stringify(task)], {
    env: { ...process.env, TMPDIR: scratch, LANEWISE_CACHE_DIR: join(scratch, 'cache') },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    timeout: Math.ceil(1000 * seconds),
    killSignal: 'SIGKILL',
  });
  const messages: Message[] = [];
  let complaints = '';
  child.on('message', (message: Message) => messages.push(message));
  child.stderr!.on('data', (text) => (complaints = `${complaints}${text}`.slice(-1000)));
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, signal) => {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
      const what = messages.findLast((message) => message.kind === 'doing')?.what ?? 'its start';
      const reason = child.killed
        ? `${task.job}: ran out of its ${seconds.toFixed(0)} s during ${what}`
        : `${task.job}: ended with ${signal ?? code} during ${what}: ${complaints.trim()}`;
      resolve(code === 0 ? messages : [...messages, { kind: 'stopped', reason }]);
    });
  });
}
