/** A link carries its program in the fragment, which no server sees: deflated, then in URL-safe base 64. */

export const LINK_PREFIX = 'code=';
/** A short link could otherwise inflate to gigabytes. */
const MAX_PROGRAM_BYTES = 200_000;
const LIMIT = `${MAX_PROGRAM_BYTES / 1000} kB`;

export async function fragmentOf(code: string): Promise<string> {
  const text = new Blob([code]);
  if (text.size > MAX_PROGRAM_BYTES)
    throw new RangeError(`A link holds up to ${LIMIT} of code, and this is more.`);
  const packed = await new Response(
    text.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  return LINK_PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export async function codeIn(fragment: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_PROGRAM_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const base64 = fragment.slice(LINK_PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
    const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    const text = packed.stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
    return (await new Response(text).text()).replace(/\r\n?/g, '\n');
  } catch {
    throw new RangeError(
      size > MAX_PROGRAM_BYTES
        ? `This link holds more than ${LIMIT} of code, which is too much to open.`
        : 'This link is damaged, or was cut short. Ask for it again.',
    );
  }
}
