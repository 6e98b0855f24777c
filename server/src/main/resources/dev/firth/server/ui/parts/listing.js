// Search, filters and paging. Their state is the URL's query.

import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { query, setQuery } from '../lib/router.js';
import { icon } from './icons.js';

/** @import { Query } from '../lib/api.js' */

const SIZE = 50;

/** The API pages only forwards, so this holds the token before each one that was followed. @type {Map<string, string>} */
const earlier = new Map();

/** What to ask the API for: the named filters, and the page. @param {string[]} filters @returns {Query} */
export function listQuery(...filters) {
  const now = query();
  return { ...Object.fromEntries(filters.map((name) => [name, now[name]])), limit: SIZE, page_token: now.page };
}

/** @param {string[]} filters */
export function isFiltered(...filters) {
  return [...filters, 'page'].some((name) => query()[name]);
}

/** @param {Query} changes @param {boolean} [replace] */
export function setFilter(changes, replace) {
  setQuery({ ...changes, page: null, from: null }, replace);
}

/** @param {string} label @param {() => unknown} changed @param {string} [name] */
export function search(label, changed, name = 'q') {
  let timer = 0;
  const input = h('input', {
    type: 'search',
    'aria-label': label,
    placeholder: label,
    value: query()[name],
    'aria-keyshortcuts': '/',
  });
  input.oninput = () => {
    setFilter({ [name]: input.value.trim() }, Boolean(query()[name]));
    clearTimeout(timer);
    timer = setTimeout(changed, 150);
  };
  return h('div', { class: 'search' }, icon('search'), input, h('kbd', { 'aria-hidden': 'true' }, '/'));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {[value: string, label: string][] | Promise<[string, string][]>} choices
 * @param {() => unknown} changed
 */
export function filter(label, name, choices, changed) {
  const chosen = query()[name] ?? '';
  const select = h('select', { name }, new Option('All', ''), chosen && new Option(chosen, chosen, true, true));
  select.onchange = () => {
    setFilter({ [name]: select.value });
    changed();
  };
  Promise.resolve(choices).then((known) => {
    if (known.some(([value]) => value === chosen)) select.remove(1);
    select.append(...known.map(([value, text]) => new Option(text, value, false, value === chosen)));
  });
  return h('label', { class: 'filter' }, h('span', {}, label), select);
}

/** @param {List<unknown>} list @param {() => unknown} changed */
export function pager(list, changed) {
  const { page = '', from } = query();
  const first = Number(from) || 0;
  const next = list.next_page_token;
  if (next) earlier.set(next, page);
  const previous = earlier.get(page) ?? '';
  /** @param {string} token @param {number} start */
  const turn = (token, start) => () => {
    setQuery({ page: token, from: token && start });
    changed();
  };
  return pages(
    first,
    list.items.length,
    list.total,
    page ? turn(previous, first - SIZE) : null,
    next ? turn(next, first + SIZE) : null,
  );
}

/**
 * @param {number} first @param {number} shown @param {number} total
 * @param {(() => unknown) | null} back @param {(() => unknown) | null} on
 */
export function pages(first, shown, total, back, on) {
  // A button that is really disabled would lose the focus on the last page.
  /** @param {string} label @param {(() => unknown) | null} onclick */
  const button = (label, onclick) => h('button', { type: 'button', onclick, 'aria-disabled': String(!onclick) }, label);
  return h(
    'div',
    { class: 'pager' },
    h('span', { role: 'status' }, `${count(first + Math.min(1, shown))}–${count(first + shown)} of ${count(total)}`),
    (back || on) && h('div', { class: 'actions' }, button('Previous', back), button('Next', on)),
  );
}
