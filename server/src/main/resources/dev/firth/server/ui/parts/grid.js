import { h } from '../lib/dom.js';

/** @import { Child } from '../lib/dom.js' */
/**
 * `style` is a class: `number`, `wide`, `wrapped`, `divided`, `end`, or `extra` for one that narrow screens leave out.
 *
 * @template T
 * @typedef {[label: string, cell: (item: T) => Child, style?: string]} Column
 */

/**
 * @template T
 * @param {string} label
 * @param {Column<T>[]} columns
 * @param {T[]} items
 * @param {(item: T) => string} [key] lets a row keep its elements when it moves
 */
export function grid(label, columns, items, key) {
  const heads = columns.map(([name, , style]) =>
    h('th', { scope: 'col', class: style }, name || h('span', { class: 'unseen' }, 'Actions')),
  );
  const rows = items.map((item) =>
    h(
      'tr',
      { 'data-key': key?.(item) },
      columns.map(([, cell, style]) => h('td', { class: style }, cell(item))),
    ),
  );
  return scroller(label, h('thead', {}, h('tr', {}, heads)), h('tbody', {}, rows));
}

/** A table that scrolls by itself where it is too wide. @param {string} label @param {Child[]} content */
export function scroller(label, ...content) {
  return h('div', { class: 'grid' }, h('table', { 'aria-label': label }, content));
}

/** A cell's second line. @param {Child} text */
export function below(text) {
  return text ? h('div', { class: 'below' }, text) : null;
}
