import { isolateHistory } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, Prec, type Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import type { Problem } from '../protocol.js';
import { element } from './dom.js';

/** The program's text, and under it the problem that a run found there. */
export class Editor {
  readonly #view: EditorView;
  readonly #problem: HTMLElement;
  readonly #extensions: Extension;

  constructor(parent: HTMLElement, problem: HTMLElement, onEdit: (code: string) => void) {
    this.#problem = problem;
    this.#extensions = [
      // The page runs the program on this key, so it must not add a line too.
      Prec.highest(keymap.of([{ key: 'Mod-Enter', run: () => true }])),
      basicSetup,
      javascript({ typescript: true }),
      syntaxHighlighting(classHighlighter),
      lintGutter(),
      EditorView.contentAttributes.of({ 'aria-label': 'Program, in TypeScript' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit(this.code)),
    ];
    this.#view = new EditorView({ parent });
  }

  get code(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts a new history. */
  open(code: string): void {
    this.#view.setState(EditorState.create({ doc: code, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
    this.clearProblem();
  }

  /** An edit that can be undone. */
  replace(code: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: code };
    this.#view.dispatch({ changes, annotations: isolateHistory.of('full') });
    this.#view.focus();
    this.clearProblem();
  }

  clearProblem(): void {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
    this.#problem.replaceChildren();
  }

  /** `code` is what ran. If the text has changed since, the problem's place means nothing. */
  showProblem({ kind, message, range }: Problem, code: string): void {
    const heading = element('div', {}, element('strong', {}, kind));
    this.#problem.replaceChildren(heading, element('pre', { tabIndex: 0 }, message));
    this.#problem.parentElement!.scrollIntoView({ block: 'nearest' });
    if (!range || code !== this.code) return;
    const { state } = this.#view;
    const line = state.doc.lineAt(range.from);
    const reveal = (): void => {
      const anchor = Math.min(range.from, this.#view.state.doc.length);
      this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
      this.#view.focus();
    };
    const place = `Line ${line.number}, column ${range.from - line.from + 1}`;
    heading.append(element('button', { className: 'quiet', onclick: reveal }, place));
    this.#view.dispatch(setDiagnostics(state, [{ ...range, severity: 'error', message }]), {
      effects: EditorView.scrollIntoView(range.from, { y: 'nearest', yMargin: 60 }),
    });
  }
}
