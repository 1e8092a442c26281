import { runCommand } from '../run-command.js';
import { trainNetwork } from './command.js';

// npm runs a script in the project's root, and says in INIT_CWD where the user was.
await runCommand((args) => trainNetwork(args, process.env.INIT_CWD ?? process.cwd(), console.log));
