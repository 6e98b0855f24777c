import { h, nodes, show } from '../lib/dom.js';
import { href, query, setQuery, setTitle } from '../lib/router.js';
import { icon } from './icons.js';

/** @import { Child } from '../lib/dom.js' */

/**
 * The top of a page, which also names the browser's tab.
 *
 * @param {string} title
 * @param {{ parent?: [label: string, place: string], beside?: Child, about?: Child, actions?: Child }} [parts]
 */
export function header(title, { parent, beside, about, actions } = {}) {
  setTitle(title);
  return h(
    'header',
    { class: 'page-head' },
    h(
      'div',
      {},
      parent && h('a', { class: 'parent', href: href([parent[1]]) }, parent[0]),
      h('div', { class: 'title' }, h('h1', {}, title), beside),
      about && h('p', { class: 'about' }, about),
    ),
    h('div', { class: 'actions' }, actions),
  );
}

/** @param {string} title @param {Child} body @param {Child} [aside] */
export function card(title, body, aside) {
  return h('section', { class: 'card', 'data-key': title }, h('header', {}, h('h2', {}, title), aside), body);
}

/** Leaves out those with no value. @param {[string, Child][]} pairs @param {'facts' | 'figures'} [style] */
export function facts(pairs, style = 'facts') {
  return h(
    'dl',
    { class: style },
    pairs.map(
      ([name, value]) =>
        nodes(value).length > 0 && h('div', { 'data-key': name }, h('dt', {}, name), h('dd', {}, value)),
    ),
  );
}

/** @param {string | null | undefined} text */
export function code(text) {
  return text ? h('code', {}, text) : null;
}

/** @param {string} label @param {string} place */
export function addLink(label, place, primary = true) {
  return h('a', { class: primary ? 'button primary' : 'button', href: href(['new', place]) }, icon('plus'), label);
}

/**
 * Sections of which one is shown, and named in the URL.
 *
 * @param {AbortSignal} signal
 * @param {Record<string, (signal: AbortSignal) => Child>} sections by label
 */
export function tabs(signal, sections) {
  const labels = Object.keys(sections);
  const panel = h('div', { class: 'stack' });
  let shown = new AbortController();
  const buttons = labels.map((label) => {
    const onclick = () => {
      setQuery({ tab: label.toLowerCase(), page: null, from: null });
      open(label);
    };
    return h('button', { type: 'button', onclick }, label);
  });

  /** @param {string} label */
  function open(label) {
    shown.abort();
    shown = new AbortController();
    for (const button of buttons) button.ariaCurrent = button.textContent === label ? 'true' : null;
    show(panel, sections[label]?.(AbortSignal.any([signal, shown.signal])));
  }

  open(labels.find((label) => label.toLowerCase() === query().tab) ?? labels[0] ?? '');
  return h('div', { class: 'stack' }, h('nav', { class: 'tabs', 'aria-label': 'Sections' }, buttons), panel);
}
