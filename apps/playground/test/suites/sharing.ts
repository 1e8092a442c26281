import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { SQUARES, SQUARES_ROW } from '../programs.js';
import { linkTo, type Site } from '../site.js';

const CODE = `// héllo 😀\n${SQUARES}`;

export function sharing(site: Site) {
  test('a link holds the code, which runs only after a click', async () => {
    await site.type(CODE);
    await site.press('Share');
    const link = await site.page.getByLabel('Link', { exact: true }).inputValue();
    expect(inflateSync(Buffer.from(link.split('#code=')[1]!, 'base64url')).toString()).toBe(CODE);

    await site.page.goto('about:blank');
    await site.page.goto(link);
    await site.notice('This code came from a link, and has not run.');
    expect(await site.code()).toBe(CODE);
    await site.page.getByLabel('Run on').selectOption('check');
    expect(await site.page.locator('#status').textContent()).toBe('Ready.');
    await site.page.getByRole('button', { name: 'Run', exact: true }).click();
    await site.reaches('finished');
    expect(await site.rows('y')).toEqual([SQUARES_ROW]);
  });

  test.each([
    ['cut short', linkTo(SQUARES).slice(0, -8), 'damaged, or was cut short'],
    ['that inflates to 20 MB', linkTo(' '.repeat(2e7)), 'more than 200 kB'],
    ['not in base 64', 'code=%%%', 'damaged, or was cut short'],
    ['to no example', 'fractals', 'names no example'],
  ])('a link %s gets a message, and the code stays', async (_, fragment, message) => {
    await site.follow(fragment);
    await site.notice(message);
    expect(await site.code()).toBe(CODE);
  });

  test('a second link does not run on the strength of the first, and an edit outlives the page', async () => {
    await site.follow(linkTo('console.log(2);'));
    await site.notice('This code came from a link');
    expect(await site.page.locator('#status').textContent()).toBe('Ready.');
    await site.type('console.log(3);');
    await site.page.reload();
    expect([await site.reaches('idle'), await site.code()]).toEqual(['Ready.', 'console.log(3);']);
  });
}
