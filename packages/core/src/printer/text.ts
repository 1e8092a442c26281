const MAX_COMMENT_LENGTH = 80;

/** A user's text, reduced to characters that cannot end or continue a comment in any C-like language. */
export function commentText(text: string): string {
  return text.slice(0, MAX_COMMENT_LENGTH).replaceAll(/[^\w .,:()-]/g, '_');
}

/** The shortest decimal that reads back as this finite number, always with a point or an exponent. */
export function floatText(value: number): string {
  const text = Object.is(value, -0) ? '-0' : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
