import { decode } from '@jridgewell/sourcemap-codec';
import { transform } from 'sucrase';

/** Gives JavaScript whose tokens are at the lines and columns that they had in the TypeScript. */
export function stripTypes(typescript: string): string {
  const { code, sourceMap } = transform(typescript, {
    transforms: ['typescript'],
    disableESTransforms: true,
    keepUnusedImports: true,
    filePath: 'program.ts',
    sourceMapOptions: { compiledFilename: 'program.js' },
  });
  const mappings = decode(sourceMap!.mappings);
  // Sucrase keeps lines, and its map says which column each token came from.
  const restoreColumns = (line: string, index: number): string => {
    let restored = '';
    let copied = 0;
    for (const [column, , , originalColumn = 0] of mappings[index] ?? []) {
      restored = (restored + line.slice(copied, column)).padEnd(originalColumn);
      copied = column;
    }
    return restored + line.slice(copied);
  };
  return code.split('\n').map(restoreColumns).join('\n');
}
