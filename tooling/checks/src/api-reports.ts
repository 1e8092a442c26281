import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { ROOT, type EntryPoint } from './workspace.js';

/** Notes on documentation and on exports that other entry points hold. Neither is part of an API. */
const REMARKS = /^ *\/\/ (@public.*|\(undocumented\)|\(No @packageDocumentation.*)\n/gm;

export function isPublic({ specifier }: EntryPoint): boolean {
  return !specifier.endsWith('/internal');
}

/** Such as `packages/core/api/compiler.api.md`. */
function reportPath({ folder, specifier }: EntryPoint): string {
  const subpath = specifier.replace(/^(@lanewise\/)?[^/]+\/?/, '');
  return join(folder, 'api', `${subpath || 'index'}.api.md`);
}

function configFor({ folder, types }: EntryPoint, scratch: string): ExtractorConfig {
  const projectFolder = join(ROOT, folder);
  const compilerOptions = {
    module: 'nodenext',
    target: 'es2023',
    lib: ['es2023'],
    types: [],
    strict: true,
    skipLibCheck: true,
  };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(projectFolder, 'package.json'),
    configObject: {
      projectFolder,
      mainEntryPointFilePath: join(projectFolder, types),
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      apiReport: {
        enabled: true,
        // A type that no entry exports can still break a caller.
        includeForgottenExports: true,
        reportFileName: 'report',
        reportFolder: scratch,
        reportTempFolder: scratch,
      },
    },
  });
}

/** The declarations that each built entry point gives, without comments, by the report's path. */
export function apiReports(entries: readonly EntryPoint[]): Map<string, string> {
  const scratch = mkdtempSync(join(tmpdir(), 'lanewise-api-'));
  try {
    const compilerState = CompilerState.create(configFor(entries[0]!, scratch), {
      additionalEntryPoints: entries.map(({ folder, types }) => join(ROOT, folder, types)),
    });
    return new Map(
      entries.map((entry) => {
        Extractor.invoke(configFor(entry, scratch), {
          compilerState,
          localBuild: true,
          messageCallback: (message) => void (message.handled = true),
        });
        const report = readFileSync(join(scratch, 'report.api.md'), 'utf8').replace(REMARKS, '');
        const heading = `# The API of \`${entry.specifier}\`\n\n\`npm run api\` writes this file.\n\n`;
        return [reportPath(entry), heading + report.slice(report.indexOf('```'))];
      }),
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
