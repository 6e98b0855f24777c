import { h } from '../lib/dom.js';
import { count, counted } from '../lib/format.js';
import { at, roughly, textOf } from '../lib/json.js';
import { below, grid, scroller } from '../parts/grid.js';
import { card, code, facts } from '../parts/layout.js';
import { notice, warnings } from '../parts/states.js';
import { field } from '../parts/value.js';

/** @type {Record<string, string>} */
const KINDS = { changed: 'Changed', only_left: 'Only left', only_right: 'Only right' };

/** @param {Comparison} report */
export function comparison(report) {
  return [
    caveats(report),
    warnings(report.warnings),
    report.left_rows !== null &&
      facts(
        [
          ['Left rows', count(report.left_rows)],
          ['Right rows', count(report.right_rows)],
          ['Changed', count(report.changed)],
          ['Only left', count(report.only_left)],
          ['Only right', count(report.only_right)],
          ['Within tolerance', report.tolerated ? count(report.tolerated) : null],
        ],
        'figures',
      ),
    report.schema_differences.length > 0 && schemaDifferences(report),
    report.differences.length > 0 && differences(report),
    h('div', { class: 'pair' }, side('Left', report.left), side('Right', report.right)),
  ];
}

/** @param {Comparison} report */
function caveats(report) {
  const { keys } = report;
  /** @type {[string, string[]][]} */
  const all = [
    ['Rounded by a reader', report.rounded_columns],
    ['Within a tolerance', Object.entries(report.tolerances).map(([column, amount]) => `${column} ± ${amount}`)],
    ['Compared only by length', report.length_only_columns],
    ['Left out', report.skipped_columns],
  ];
  const lines = all
    .filter(([, columns]) => columns.length)
    .map(([why, columns]) => h('p', {}, `${why}: `, code(columns.join(', '))));
  return [
    lines.length > 0 && notice('plain', 'What this run does not prove', lines),
    keys &&
      (keys.left_duplicates || keys.right_duplicates || keys.left_nulls || keys.right_nulls) !== 0 &&
      notice(
        'warn',
        'The key does not tell all rows apart',
        h(
          'p',
          {},
          `Repeated: ${count(keys.left_duplicates)} left, ${count(keys.right_duplicates)} right. With a NULL: ${count(keys.left_nulls)} left, ${count(keys.right_nulls)} right.`,
        ),
      ),
  ];
}

/** @param {Comparison} report */
function schemaDifferences(report) {
  /** @param {string | null} name */
  const type = (name) => code(name) ?? h('span', { class: 'absent' }, 'no such column');
  return card(
    'Schema differences',
    grid(
      'Schema differences',
      [
        ['Column', (one) => h('span', { class: 'name' }, one.column)],
        ['Left', (one) => type(one.left)],
        ['Right', (one) => type(one.right)],
      ],
      report.schema_differences,
    ),
  );
}

/** @param {Comparison} report */
function differences(report) {
  const total = [report.changed, report.only_left, report.only_right]
    .map((rows) => roughly(rows ?? 0))
    .reduce((sum, rows) => sum + rows);
  const shown = report.differences.length;
  const columns = Object.entries(report.changed_columns ?? {});
  /** @param {string} label @param {Side} [of] */
  const head = (label, of) =>
    h('th', { scope: 'col', class: of && 'half' }, label, of?.address && h('span', { class: 'address' }, of.address));
  return card(
    'Differences',
    [
      columns.length > 0 &&
        h(
          'p',
          { class: 'chips' },
          'Changed rows by column',
          columns.map(([name, rows]) => h('span', {}, code(name), ` ${count(rows)}`)),
        ),
      h(
        'div',
        { class: 'differences' },
        scroller(
          'Differences',
          h(
            'thead',
            {},
            h('tr', {}, head('Row'), head('Column'), head('Left', report.left), head('Right', report.right)),
          ),
          report.differences.map(difference),
        ),
      ),
    ],
    h(
      'span',
      { class: 'muted' },
      shown < total ? `The first ${count(shown)} of ${count(total)} rows` : counted(shown, 'row'),
    ),
  );
}

/** @param {Difference} row */
function difference({ kind, key, left, right, late }) {
  const columns = Object.keys({ ...left, ...right });
  const names = columns.length ? columns : [''];
  const label = h(
    'th',
    { scope: 'rowgroup', rowspan: names.length },
    Object.entries(key).map(([name, value]) => h('div', {}, h('span', { class: 'muted' }, `${name} `), field(value))),
    below((KINDS[kind] ?? kind) + (late === null ? '' : late ? ', late' : ', lost')),
  );
  /** @param {string} style @param {JsonObject | null} own @param {JsonObject | null} other @param {string} name @param {number} index */
  const value = (style, own, other, name, index) =>
    own
      ? h('td', { class: style }, name && field(at(own, name), at(other, name)))
      : index === 0 &&
        h('td', { class: 'lacking', rowspan: names.length }, h('span', { class: 'absent' }, 'no such row'));
  return h(
    'tbody',
    {},
    names.map((name, index) =>
      h(
        'tr',
        {},
        index === 0 && label,
        h('th', { scope: 'row' }, name),
        value('left', left, right, name, index),
        value('right', right, left, name, index),
      ),
    ),
  );
}

/** @param {string} title @param {Side | null} table */
function side(title, table) {
  return (
    table &&
    card(
      title,
      facts([
        ['Address', code(table.address)],
        ['Read as', [table.format, table.pin && ` at ${table.pin.kind} ${textOf(table.pin.value)}`]],
        ['Proof', table.proof && [code(table.proof), table.in_database && below('Computed in the database')]],
        ['Read by Firth because', table.fallback],
      ]),
    )
  );
}
