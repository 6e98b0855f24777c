import { Failure } from '../lib/api.js';
import { h, newId, show } from '../lib/dom.js';
import { icon } from './icons.js';
import { notice, problem } from './states.js';

/** @import { Attributes, Child } from '../lib/dom.js' */

export const toasts = h('div', { class: 'toasts', role: 'status' });

/** Says that something was done. A warning stays until it is dismissed. @param {string} text @param {string[]} [warnings] */
export function announce(text, warnings = []) {
  const toast = warnings.length
    ? notice(
        'warn',
        text,
        warnings.map((warning) => h('p', {}, warning)),
        closer('Dismiss', () => toast.remove()),
      )
    : notice('good', text);
  toasts.querySelector('.good')?.remove();
  toasts.append(toast);
  if (!warnings.length) setTimeout(() => toast.remove(), 5000);
}

/**
 * Runs work at most once at a time, while its button shows that it is busy and keeps the focus.
 *
 * @param {Element} button @param {() => unknown} work @param {(failure: Failure) => unknown} onFailure
 */
export async function busy(button, work, onFailure) {
  if (button.ariaBusy) return;
  button.ariaBusy = 'true';
  try {
    await work();
  } catch (thrown) {
    onFailure(Failure.of(thrown));
  } finally {
    button.ariaBusy = null;
  }
}

/** A button whose failure is shown in a dialog. @param {Child} label @param {() => unknown} work @param {Attributes} [attributes] */
export function action(label, work, attributes = {}) {
  /** @param {Failure} failure */
  const tell = (failure) =>
    dialog('That did not work', (close) => [problem(failure.problem), footer(closer('Close', close))]);
  /** @param {Event} event */
  const onclick = (event) => busy(/** @type {Element} */ (event.currentTarget), work, tell);
  return h('button', { type: 'button', onclick, ...attributes }, label);
}

/** The browser keeps the focus inside, and gives it back. @param {string} title @param {(close: () => void) => Child} content */
export function dialog(title, content) {
  const id = newId();
  const element = h(
    'dialog',
    { 'aria-labelledby': id },
    h('h2', { id }, title),
    content(() => element.close()),
  );
  element.onclose = () => element.remove();
  addEventListener('hashchange', () => element.close(), { once: true });
  document.body.append(element);
  element.showModal();
}

/** @param {Child[]} buttons */
export function footer(...buttons) {
  return h('footer', { class: 'actions' }, buttons);
}

/** @param {string} label @param {() => void} close */
export function closer(label, close) {
  return h('button', { type: 'button', onclick: close }, label);
}

/**
 * A button that asks first. The safe answer has the focus.
 *
 * @param {string} verb @param {string} name @param {string} consequence @param {() => Promise<unknown>} work
 */
export function confirmed(verb, name, consequence, work) {
  const ask = () =>
    dialog(`${verb} ${name}?`, (close) => {
      const alert = h('div', { role: 'alert' });
      const yes = h('button', { type: 'button', class: 'danger' }, verb);
      yes.onclick = () =>
        busy(
          yes,
          () => work().then(close),
          (failure) => show(alert, problem(failure.problem)),
        );
      return [h('p', {}, consequence), alert, footer(closer('Cancel', close), yes)];
    });
  return h('button', { type: 'button', class: 'quiet', 'aria-label': `${verb} ${name}`, onclick: ask }, verb);
}

/** @param {string} what @param {string} text */
export function copyButton(what, text) {
  const work = async () => {
    if (navigator.clipboard) await navigator.clipboard.writeText(text).catch(() => copyByEvent(text));
    else copyByEvent(text);
    announce(`Copied ${what}`);
  };
  return action([icon('copy'), 'Copy'], work, { class: 'quiet', 'aria-label': `Copy ${what}` });
}

/** Plain HTTP beyond loopback has no clipboard API. @param {string} text */
function copyByEvent(text) {
  document.oncopy = (event) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  const copied = document.execCommand('copy');
  document.oncopy = null;
  if (!copied)
    throw new Failure(400, { message: 'The browser does not allow copying', hint: 'Select the text, and copy it' });
}
