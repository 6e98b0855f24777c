import { h } from '../lib/dom.js';
import { counted } from '../lib/format.js';
import { textOf } from '../lib/json.js';
import { patch } from '../lib/patch.js';
import { scroller } from '../parts/grid.js';
import { card } from '../parts/layout.js';
import { pages } from '../parts/listing.js';
import { notice } from '../parts/states.js';
import { cell } from '../parts/value.js';

const SIZE = 100;
const NUMBER = /^(u?(tiny|small|big|huge)?int(eger)?|decimal|number|double|float|real)\b(?!.*\[)/;

/** One statement's result, a page at a time. @param {SqlResult} table @param {number} index */
export function result({ columns, rows }, index) {
  if (columns.length === 1 && columns[0]?.type === 'status') {
    return notice(
      rows.some(([line]) => textOf(line).includes('Warning: ')) ? 'warn' : 'good',
      rows.map(([line]) => h('div', {}, textOf(line))),
    );
  }
  const title = `Result ${index + 1}`;
  const styles = columns.map(({ type }) => NUMBER.test(type) && 'number');
  const body = h('div', { class: 'result' });

  /** @param {number} first */
  function turn(first) {
    const shown = rows.slice(first, first + SIZE);
    const heads = columns.map(({ name, type }, at) =>
      h('th', { scope: 'col', class: styles[at] }, name, h('span', { class: 'address' }, type)),
    );
    const lines = shown.map((row) =>
      h(
        'tr',
        {},
        row.map((value, at) => h('td', { class: styles[at] }, cell(value))),
      ),
    );
    const back = first > 0 ? () => turn(first - SIZE) : null;
    const on = first + SIZE < rows.length ? () => turn(first + SIZE) : null;
    patch(body, [
      scroller(title, h('thead', {}, h('tr', {}, heads)), h('tbody', {}, lines)),
      (back || on) && pages(first, shown.length, rows.length, back, on),
    ]);
    body.firstElementChild?.scrollTo({ top: 0 });
  }

  turn(0);
  return card(title, body, h('span', { class: 'muted' }, counted(rows.length, 'row')));
}
