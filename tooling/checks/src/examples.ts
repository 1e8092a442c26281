export interface Example {
  readonly line: number;
  readonly code: string;
  /** What the comments that end its `console.log` lines say that it prints, in order. */
  readonly prints: readonly string[];
}

/** The blocks marked `ts` in a Markdown page. One marked `ts fragment` is not a whole program, and is left out. */
export function examplesIn(page: string): Example[] {
  return Array.from(page.matchAll(/^ *```(.*)\n([^]*?)^ *```$/gm))
    .filter(([, language]) => language?.trim() === 'ts')
    .map(({ 2: code = '', index }) => ({
      line: page.slice(0, index).split('\n').length,
      code,
      prints: Array.from(code.matchAll(/console\.log\(.*\); *\/\/ (.*)$/gm), (match) => match[1]!),
    }));
}

/** The first promised text that the output lacks. Spacing is ignored, as Node breaks long values into lines. */
export function firstUnprinted({ prints }: Example, output: string): string | undefined {
  const squeeze = (text: string): string => text.replace(/\s/g, '');
  let rest = squeeze(output);
  for (const promised of prints) {
    const at = rest.indexOf(squeeze(promised));
    if (at < 0) return promised;
    rest = rest.slice(at + squeeze(promised).length);
  }
  return undefined;
}
