import { byId, element } from './dom.js';

export function clearNotice(): void {
  byId('notice').replaceChildren();
}

export function showNotice(tone: 'plain' | 'warning', text: string, extra?: HTMLElement): void {
  const onclick = (): void => {
    clearNotice();
    byId('run').focus();
  };
  const dismiss = element('button', { className: 'quiet', onclick }, 'Dismiss');
  byId('notice').replaceChildren(element('div', { className: tone }, element('p', {}, text), extra, dismiss));
}
