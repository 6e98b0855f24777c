import { h } from '../lib/dom.js';
import { icon } from './icons.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Failure } from '../lib/api.js' */
/** @import { Icon } from './icons.js' */
/** @import { Tone } from './status.js' */

/** @type {Record<Tone, Icon>} */
const ICONS = { good: 'check', bad: 'cross', warn: 'alert', busy: 'spin', plain: 'info' };

/** @param {Tone} tone @param {Child} title @param {Child[]} body */
export function notice(tone, title, ...body) {
  return h('div', { class: `notice ${tone}` }, icon(ICONS[tone]), h('div', {}, h('strong', {}, title), body));
}

/** The cause, and the way out. @param {Problem} error @param {Tone} [tone] */
export function problem(error, tone = 'bad') {
  return notice(
    tone,
    error.message,
    error.hint && h('p', {}, error.hint),
    error.code && h('p', { class: 'code-name' }, error.code),
  );
}

/** @param {string[]} texts */
export function warnings(texts) {
  return texts.map((text) => notice('warn', 'Warning', h('p', {}, text)));
}

/** @param {Icon} symbol @param {string} title @param {Child} next what to do @param {Child[]} actions */
export function empty(symbol, title, next, ...actions) {
  return h(
    'div',
    { class: 'empty' },
    icon(symbol),
    h('h2', {}, title),
    h('p', {}, next),
    h('div', { class: 'actions' }, actions),
  );
}

/** @param {string} [detail] */
export function notFound(detail = 'There is no such page') {
  return empty('search', 'Not found', `${detail}. It may be gone, or not granted to you.`, home());
}

/** @param {string} [detail] */
export function forbidden(detail = 'Only an administrator may open this page') {
  return empty('person', 'Not allowed', `${detail}. Ask an administrator, or sign in as one.`, home());
}

/** In place of what could not be loaded. @param {Failure} failure @param {() => unknown} retry */
export function failed(failure, retry) {
  const again = h('button', { type: 'button', onclick: retry }, 'Try again');
  const state =
    failure.status === 404
      ? notFound(failure.message)
      : failure.status === 403
        ? forbidden(failure.message)
        : empty('alert', failure.message, failure.problem.hint, again);
  return h('div', { class: 'failure', role: 'alert' }, state);
}

function home() {
  return h('a', { class: 'button', href: '#/tables' }, 'Go to the tables');
}
