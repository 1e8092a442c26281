/** Program text as a tree, which remembers what the reducer may take out. */
export interface Code {
  readonly parts: readonly (string | Code)[];
  /** It may be replaced by `stub`, or by a piece of the same `sort` from inside it. */
  readonly slot?: { readonly sort: string; readonly stub: string };
  /** What is inside is safe only there. */
  readonly sealed?: true;
}

type Piece = string | number | Code | readonly Code[];

export function code(texts: TemplateStringsArray, ...pieces: readonly Piece[]): Code {
  const partsOf = (piece: Piece = ''): readonly (string | Code)[] =>
    typeof piece === 'object' ? [piece].flat() : [String(piece)];
  return { parts: texts.flatMap((text, index) => [text, ...partsOf(pieces[index])]) };
}

export function replaceable(sort: string, stub: string, inner: Code): Code {
  return { parts: [inner], slot: { sort, stub } };
}

/** A statement on a line of its own, which the reducer may delete. */
export function line(inner: Code, sort = 'statement'): Code {
  return replaceable(sort, '', code`${inner}\n`);
}

export function sealed(inner: Code): Code {
  return { parts: [inner], sealed: true };
}

export function textOf({ parts }: Code): string {
  return parts.map((part) => (typeof part === 'string' ? part : textOf(part))).join('');
}

export function wordsOf(text: Code): Set<string> {
  return new Set(textOf(text).match(/\w+/g));
}
