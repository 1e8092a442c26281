import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { apiReports, isPublic } from './api-reports.js';
import { entryPoints, ROOT } from './workspace.js';

const reports = apiReports(entryPoints().filter(isPublic));
for (const folder of new Set(Array.from(reports.keys(), (path) => join(ROOT, dirname(path))))) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}
for (const [path, report] of reports) writeFileSync(join(ROOT, path), report);
