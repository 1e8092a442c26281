import { App } from './app.js';
import { byId } from './dom.js';
import { findGpu } from './engines.js';
import { onFileDrop } from './file-drop.js';

async function start(): Promise<void> {
  const app = new App(await findGpu());
  await app.openAddress();

  const fileInput = byId<HTMLInputElement>('picture');
  byId('preset').onchange = () => app.openChosenExample();
  byId('engine').onchange = () => app.runIfAllowed();
  byId('run').onclick = () => app.run();
  byId('stop').onclick = () => app.stop();
  byId('compare').onclick = () => app.compare();
  byId('share').onclick = () => void app.share();
  byId('reset').onclick = () => app.restore();
  byId('choose-picture').onclick = () => fileInput.click();
  fileInput.onchange = () => {
    const file = fileInput.files?.[0];
    if (file) void app.usePicture(file);
    // Or choosing the same file again would be no change.
    fileInput.value = '';
  };
  onFileDrop((file) => void app.usePicture(file));
  addEventListener('hashchange', () => void app.openAddress());
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && !event.defaultPrevented) app.stop();
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    app.run();
  });
}

void start();
