import { LanewiseError, type SourcePosition } from 'lanewise';
import type { Problem } from '../protocol.js';
import { describeValue } from './console.js';
import { ProgramSyntaxError, type Script } from './script.js';
import { offsetAt, type Place } from './text-positions.js';

/** How Lanewise names a place in a function and quotes its line. */
const QUOTE = /\n {2}(in|.*? in|called from) (.*), line (\d+), column (\d+):\n.*\n *\^+/g;
/** Its place would be in the playground's own worker. */
const ORIGIN = /\n {2}.* is defined at .*/g;

/** Where each kernel was defined, by the name that messages give it. */
export type Definitions = ReadonlyMap<string, Place | undefined>;

function problemAt(source: string, kind: string, message: string, start?: Place, end?: Place): Problem {
  if (!start) return { kind, message };
  const from = offsetAt(source, start);
  const to = end ? offsetAt(source, end) : from + /^[\w$]+|^.?/.exec(source.slice(from))![0].length;
  return { kind, message, range: { from, to } };
}

function kernelProblem(error: LanewiseError, script: Script, definitions: Definitions): Problem | undefined {
  const calls: SourcePosition[] = [];
  for (let at = error.position; at; at = at.calledFrom) calls.push(at);
  const placeIn = ({ source }: SourcePosition, offset: number): Place | undefined =>
    script.placeInFunction(source.text, offset, definitions.get(source.name));
  const own = calls.find((at) => placeIn(at, at.start));
  if (!own) return undefined;

  // Lanewise counts lines from the start of the function, and the editor from the start of the program.
  const message = error.message
    .replace(ORIGIN, '')
    .replace(QUOTE, (quote, role: string, name: string, line, column) => {
      if (role === 'in' && own === error.position) return '';
      const at = calls.find(({ source }) => source.name === name);
      const place =
        at && placeIn(at, offsetAt(at.source.text, { line: Number(line), column: Number(column) }));
      return place ? `\n  ${role} ${name}, at line ${place.line}, column ${place.column}` : quote;
    });
  return problemAt(script.source, error.code, message, placeIn(own, own.start), placeIn(own, own.end));
}

/** Words anything that a program can throw, and finds its place in the program's text. */
export function problemOf(
  error: unknown,
  source: string,
  script?: Script,
  definitions?: Definitions,
): Problem {
  if (error instanceof ProgramSyntaxError) return problemAt(source, error.name, error.message, error.place);
  if (!(error instanceof Error)) return problemAt(source, 'Thrown', describeValue(error), script?.lastThrow);
  const isOurs = error instanceof LanewiseError;
  const inKernel = isOurs && script && definitions ? kernelProblem(error, script, definitions) : undefined;
  const place = script?.placeInStack(error.stack ?? '');
  return inKernel ?? problemAt(source, isOurs ? error.code : error.name, error.message, place);
}
