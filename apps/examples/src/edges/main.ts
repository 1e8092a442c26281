import { findEdges } from './command.js';

try {
  // npm runs a script in the project's root, and says in INIT_CWD where the user was.
  await findEdges(process.argv.slice(2), process.env.INIT_CWD ?? process.cwd(), console.log);
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  console.error(message.trim().replace(/\s*\n\s*/g, ' '));
  process.exitCode = 1;
}
