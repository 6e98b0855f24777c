// Values as they are: NULL, empty text, spaces and unseen characters each look different.

import { h } from '../lib/dom.js';
import { textOf } from '../lib/json.js';

/** @import { Child } from '../lib/dom.js' */

/** All but a single space between two other characters. */
const UNSEEN = /((?<!\S) | (?!\S)|(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])/u;
const NOT_ASCII = /([^!-~])/u;
/** @type {Record<string, string>} */
const MARKS = { ' ': '·', '\t': '→', '\n': '↵', '\r': 'CR' };

/** A cell of a query's result, whose column tells the type. @param {Json | undefined} value @returns {Child} */
export function cell(value) {
  if (value === null || value === undefined) return h('span', { class: 'absent' }, 'NULL');
  if (value === '') return h('span', { class: 'absent' }, 'empty text');
  return h('span', { class: 'value' }, spell(textOf(value), UNSEEN));
}

/**
 * A field of a compared row. Text is in quotes, and the part that is not in the other side's value is marked.
 *
 * @param {Json | undefined} value @param {Json} [other] @returns {Child}
 */
export function field(value, other = null) {
  if (value === null || value === undefined) return cell(value);
  const text = textOf(value);
  const against = other === null ? text : textOf(other);
  const [same, differing, rest] = split(text, against);
  // Text that is composed in two ways looks the same, so its code points are shown.
  const lookAlike = text.normalize('NFKC') === against.normalize('NFKC');
  const quote = () => typeof value === 'string' && h('span', { class: 'quote' }, '"');
  return h(
    'span',
    { class: 'value' },
    quote(),
    spell(same, UNSEEN),
    differing && h('mark', {}, spell(differing, lookAlike ? NOT_ASCII : UNSEEN)),
    spell(rest, UNSEEN),
    quote(),
  );
}

/** The common start, the middle, and the common end. @param {string} text @param {string} other @returns {[string, string, string]} */
function split(text, other) {
  const one = [...text];
  const two = [...other];
  const shorter = Math.min(one.length, two.length);
  let start = 0;
  while (start < shorter && one[start] === two[start]) start++;
  let end = 0;
  while (end < shorter - start && one.at(-1 - end) === two.at(-1 - end)) end++;
  const stop = one.length - end;
  return [one.slice(0, start).join(''), one.slice(start, stop).join(''), one.slice(stop).join('')];
}

/** The marks are drawn by the style sheet, so a copy has the real characters. @param {string} text @param {RegExp} marked */
function spell(text, marked) {
  return text.split(marked).map((part, index) => {
    if (index % 2 === 0) return part;
    const point = `U+${part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
    return h('span', { class: 'symbol', 'data-mark': MARKS[part] ?? point, title: point }, h('span', {}, part));
  });
}
