import { relative } from 'node:path';
import { isCallExpression, isExpressionStatement, type Node } from 'typescript/ast';
import { API } from 'typescript/sync';
import { ROOT } from './workspace.js';

function droppedCalls(node: Node, found: Node[] = []): Node[] {
  if (isExpressionStatement(node) && isCallExpression(node.expression)) found.push(node.expression);
  node.forEachChild((child) => void droppedCalls(child, found));
  return found;
}

/** Each statement in a project that makes a generator and drops it, and so does nothing: a call that lacks its `yield*`. */
export function droppedSteps(tsconfig: string): string[] {
  const api = new API({ cwd: ROOT });
  try {
    const { program, checker } = api.createSnapshot({ openProjects: [tsconfig] }).getProjects()[0]!;
    return program
      .getSourceFileNames()
      .filter((path) => !path.endsWith('.d.ts'))
      .flatMap((path) => {
        const file = program.getSourceFile(path)!;
        const calls = droppedCalls(file);
        const types = checker.getTypeAtLocation(calls);
        const isSteps = (_: Node, index: number): boolean => {
          const type = types[index]!;
          return (type.isUnionType() ? type.getTypes() : [type]).some(
            (part) => part.getSymbol()?.name === 'Generator',
          );
        };
        return calls
          .filter(isSteps)
          .map((call) => `${relative(ROOT, path)}: ${file.text.slice(call.pos, call.end).trim()}`);
      });
  } finally {
    api.close();
  }
}
