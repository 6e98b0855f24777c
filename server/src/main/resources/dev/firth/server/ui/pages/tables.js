import { named } from '../forms/controls.js';
import { get, getAll } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { count, duration, relative, UNKNOWN, words } from '../lib/format.js';
import { patch } from '../lib/patch.js';
import { href, query } from '../lib/router.js';
import { isAdministrator } from '../lib/session.js';
import { below, grid } from '../parts/grid.js';
import { icon } from '../parts/icons.js';
import { addLink, code, header } from '../parts/layout.js';
import { filter, isFiltered, listQuery, pager, search, setFilter } from '../parts/listing.js';
import { live } from '../parts/live.js';
import { runLink } from '../parts/run-list.js';
import { empty } from '../parts/states.js';
import { badge, describe } from '../parts/status.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { View } from '../lib/router.js' */
/** @import { Column } from '../parts/grid.js' */

const FILTERS = ['q', 'database', 'health', 'kind'];
const HEALTHS = ['failing', 'lagging', 'starting', 'fresh', 'manual'];

/** @type {Column<Table>[]} */
const COLUMNS = [
  ['Table', name, 'wide'],
  ['Freshness', (table) => badge(table.health)],
  ['Lag', (table) => duration(table.lag_seconds), 'number'],
  ['Last check', (table) => (table.last_run ? runLink(table.last_run) : UNKNOWN)],
  ['Kind', (table) => words(table.kind), 'extra'],
  ['Version', (table) => count(table.delta_version), 'number extra'],
  ['Refreshed', (table) => relative(table.refreshed_at), 'extra'],
];

/** @param {View} view */
export function tablesPage({ root, signal }) {
  const tally = h('div', { class: 'tally', role: 'group', 'aria-label': 'Filter by freshness' });
  const changed = () => list.refresh();
  /** @param {TableList} tables @returns {Child} */
  const render = (tables) => {
    patch(tally, tiles(tables.counts, changed));
    const content = tables.total
      ? [grid('Tables', COLUMNS, tables.items, (table) => table.id), pager(tables, changed)]
      : nothing();
    return h('div', { class: 'card' }, content);
  };
  const list = live(signal, () => get('tables', listQuery(...FILTERS)), render);
  // Without the list, the filter still shows the database that the URL names.
  const databases = getAll('databases').then(named, () => []);
  show(
    root,
    header('Tables', { actions: isAdministrator() && addLink('Add a table', 'table') }),
    tally,
    h(
      'div',
      { class: 'toolbar' },
      search('Search tables', changed),
      filter('Database', 'database', databases, changed),
      filter(
        'Kind',
        'kind',
        ['mirror', 'link', 'native', 'tree'].map((kind) => [kind, words(kind)]),
        changed,
      ),
    ),
    list.element,
  );
}

/** @param {Record<string, number>} counts @param {() => unknown} changed */
function tiles(counts, changed) {
  const chosen = query().health ?? '';
  const all = Object.values(counts).reduce((sum, one) => sum + one, 0);
  return ['', ...HEALTHS].map((health) => {
    const { label, tone, symbol } = describe(health);
    const amount = health ? (counts[health] ?? 0) : all;
    const onclick = () => {
      setFilter({ health: health === chosen ? '' : health });
      changed();
    };
    return h(
      'button',
      { type: 'button', class: `tile ${amount ? tone : 'plain'}`, 'aria-pressed': String(health === chosen), onclick },
      h('span', {}, icon(health ? symbol : 'table'), label || 'All'),
      h('strong', {}, count(amount)),
    );
  });
}

/** @param {Table} table */
function name(table) {
  const place = h('span', { class: 'muted' }, `${[table.database, ...table.namespace].join('.')}.`);
  const [warning] = table.warnings;
  return [
    table.kind === 'folder'
      ? code(table.location)
      : h('a', { class: 'name', href: href(['tables', table.id]) }, place, table.name),
    table.error ? h('div', { class: 'below cause' }, table.error.message) : below(warning && `Warning: ${warning}`),
  ];
}

function nothing() {
  if (isFiltered(...FILTERS)) {
    return empty(
      'search',
      'No table matches',
      'Try another search, or fewer filters.',
      h('a', { class: 'button', href: '#/tables' }, 'Show all tables'),
    );
  }
  if (!isAdministrator())
    return empty('table', 'No table is granted to you', 'Ask an administrator for SELECT on the tables that you need.');
  return empty(
    'table',
    'No tables yet',
    'Add the volume that holds your Delta tables, and then a table in it. Or link another catalog, with all its tables.',
    addLink('Add a volume', 'volume', false),
    addLink('Add a link', 'link', false),
  );
}
