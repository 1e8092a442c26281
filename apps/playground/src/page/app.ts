import type { Engine } from '../protocol.js';
import { byId, element } from './dom.js';
import { Drafts } from './drafts.js';
import { Editor } from './editor.js';
import { ENGINE_NAMES, type GpuKind } from './engines.js';
import { codeIn, fragmentOf, LINK_PREFIX } from './links.js';
import { clearNotice, showNotice } from './notice.js';
import { pictureIn } from './pictures.js';
import { PICTURE_PRESET, PRESETS, type Original } from './presets.js';
import { Results } from './results.js';
import { Runner } from './runner.js';

const SHARED_WARNING = 'This code came from a link, and has not run. Read it, then press Run.';

/** What each control does. Only a preset as it ships ever runs unasked. */
export class App {
  readonly #gpu: GpuKind;
  readonly #drafts = new Drafts();
  readonly #editor = new Editor(byId('editor'), byId('problem'), (code) => this.#edited(code));
  readonly #results = new Results();
  readonly #runner = new Runner(this.#editor, this.#results);
  readonly #presetMenu = byId<HTMLSelectElement>('preset');
  readonly #engineMenu = byId<HTMLSelectElement>('engine');
  /** The presets, and then the links that this page has opened. */
  readonly #originals = [...PRESETS];
  #original: Original | undefined;
  /** Whether the open program is an unchanged preset, or one that the user has run. */
  #mayRun = false;

  constructor(gpu: GpuKind) {
    this.#gpu = gpu;
    for (const [value, name] of Object.entries(ENGINE_NAMES)) {
      const remark =
        value === 'webgpu' ? { hardware: '', software: ' (software)', none: ' (not here)' }[gpu] : '';
      const disabled = value === 'webgpu' && gpu === 'none';
      this.#engineMenu.append(element('option', { value, disabled }, name + remark));
    }
    this.#engineMenu.value = gpu === 'hardware' ? 'webgpu' : 'wasm';
  }

  async openAddress(): Promise<void> {
    const id = location.hash.slice(1);
    try {
      if (id.startsWith(LINK_PREFIX) && !this.#originals.some((original) => original.id === id)) {
        const code = await codeIn(id);
        this.#originals.push({
          id,
          name: `Shared link ${this.#originals.length - PRESETS.length + 1}`,
          code,
        });
      }
      const found = this.#originals.find((original) => original.id === (id || PRESETS[0]!.id));
      if (!found) throw new RangeError('This link names no example, and holds no code.');
      this.#open(found);
    } catch (error) {
      if (!this.#original) this.#open(PRESETS[0]!);
      showNotice('warning', (error as Error).message);
    }
  }

  openChosenExample(): void {
    this.#open(this.#originals[this.#presetMenu.selectedIndex]!);
  }

  run(): void {
    this.#prepareRun();
    void this.#runner.run(this.#engine);
  }

  runIfAllowed(): void {
    if (this.#mayRun) this.run();
  }

  compare(): void {
    this.#prepareRun();
    void this.#runner.compare(this.#gpu !== 'none');
  }

  stop(): void {
    this.#runner.stop();
  }

  restore(): void {
    this.#editor.replace(this.#original!.code);
    if (!PRESETS.includes(this.#original!)) this.#mayRun = false;
  }

  async share(): Promise<void> {
    try {
      const value = new URL(`#${await fragmentOf(this.#editor.code)}`, location.href).href;
      const field = element('input', { value, readOnly: true, ariaLabel: 'Link' });
      const copying = navigator.clipboard?.writeText(value).then(() => true);
      const isCopied = await copying?.catch(() => false);
      showNotice('plain', isCopied ? 'The link is on your clipboard.' : 'Copy this link.', field);
      field.select();
    } catch (error) {
      showNotice('warning', (error as Error).message);
    }
  }

  async usePicture(file: File): Promise<void> {
    try {
      this.#runner.picture = await pictureIn(file);
    } catch (error) {
      return showNotice('warning', `"${file.name}" was not used. ${(error as Error).message}`);
    }
    if (this.#editor.code.includes('loadPicture')) this.runIfAllowed();
    else this.#open(PICTURE_PRESET);
    if (!this.#mayRun) showNotice('plain', `"${file.name}" is ready. Press Run to give it to this program.`);
  }

  get #engine(): Engine {
    return this.#engineMenu.value as Engine;
  }

  #prepareRun(): void {
    this.#mayRun = true;
    clearNotice();
    this.#results.scrollIntoView();
  }

  #edited(code: string): void {
    this.#drafts.save(this.#original!, code);
    byId('reset').hidden = code === this.#original!.code;
  }

  #open(original: Original): void {
    const code = this.#drafts.load(original);
    const isPreset = PRESETS.includes(original);
    this.#original = original;
    this.#mayRun = isPreset && code === original.code;
    history.replaceState(null, '', `#${original.id}`);
    this.#presetMenu.replaceChildren(...this.#originals.map(({ name }) => element('option', {}, name)));
    this.#presetMenu.selectedIndex = this.#originals.indexOf(original);
    byId('reset').hidden = code === original.code;
    this.#editor.open(code);
    this.#runner.clear();
    if (isPreset) clearNotice();
    else showNotice('warning', SHARED_WARNING);
    if (this.#mayRun) void this.#runner.run(this.#engine, !matchMedia('(prefers-reduced-motion)').matches);
  }
}
