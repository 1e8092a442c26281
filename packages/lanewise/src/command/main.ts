import { runCommandLine } from './command-line.js';

// Standard output holds the result alone, whatever a file that `emit` loads may print.
const writeResult = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
// A failed write reaches its callback too.
process.stdout.on('error', () => {});

function reportEarlyEnd(): void {
  console.error('lanewise: The process ended before the command had finished.');
  process.exitCode = 1;
}

process.on('exit', reportEarlyEnd);
const { stdout, stderr, exitCode } = await runCommandLine(process.argv.splice(2));
const failure = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
  writeResult(stdout, done),
);
// A reader such as `head` may stop early.
const lost =
  failure && failure.code !== 'EPIPE' ? `lanewise: Cannot write the result: ${failure.message}\n` : '';
process.off('exit', reportEarlyEnd);
// A loaded file may have left a timer or a server running.
process.stderr.write(stderr + lost, () => process.exit(lost ? 1 : exitCode));
