import { runCommand } from '../run-command.js';
import { solvePoisson } from './command.js';

await runCommand((args) => solvePoisson(args, console.log));
