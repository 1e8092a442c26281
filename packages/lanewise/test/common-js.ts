import { compileFunction } from 'node:vm';

/** Runs built CommonJS text as it stands, with `modules` as all that it can require. */
export function loadCommonJS<Exports>(code: string, modules: Record<string, unknown>): Exports {
  const module = { exports: {} };
  const require = (name: string) => {
    if (!(name in modules))
      throw new Error(`The built code requires ${name}, which the test does not offer.`);
    return modules[name];
  };
  compileFunction(code, ['module', 'exports', 'require'])(module, module.exports, require);
  return module.exports as Exports;
}
