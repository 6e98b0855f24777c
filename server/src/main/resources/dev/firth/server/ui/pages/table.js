import { call, get, path } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { bytes, count, duration, relative, words } from '../lib/format.js';
import { go, href } from '../lib/router.js';
import { isAdministrator } from '../lib/session.js';
import { action, announce, confirmed } from '../parts/actions.js';
import { grantsOn } from '../parts/grants.js';
import { icon } from '../parts/icons.js';
import { code, facts, header, tabs } from '../parts/layout.js';
import { live } from '../parts/live.js';
import { runLink, runList } from '../parts/run-list.js';
import { empty, problem, warnings } from '../parts/states.js';
import { badge } from '../parts/status.js';
import { history, lag } from './table-history.js';
import { schema, snippets } from './table-schema.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { View } from '../lib/router.js' */

/** @param {View} view */
export function tablePage({ root, signal, name: id }) {
  /** @returns {Promise<TableDetail>} */
  const load = () => get(path('tables', id));
  /** @param {TableDetail} table @returns {Child} */
  const render = (table) => {
    if (root.children.length === 1) root.append(sections(signal, table, load));
    return summary(table, () => top.refresh());
  };
  const top = live(signal, load, render);
  show(root, top.element);
}

/** @param {AbortSignal} page @param {TableDetail} table @param {() => Promise<TableDetail>} load */
function sections(page, { id, sql_name, may_select }, load) {
  const compare = h('a', { class: 'button', href: href(['new', 'mapping'], { left: sql_name }) }, 'Add a mapping');
  const noRuns = () =>
    empty(
      'pulse',
      'No runs yet',
      'A mapping compares this table with another, and its runs appear here.',
      may_select && compare,
    );
  return tabs(page, {
    History: (signal) => [lag(signal, id), history(signal, id)],
    Schema: (signal) => live(signal, load, schema, () => 15_000).element,
    Connect: (signal) => live(signal, load, snippets, () => 15_000).element,
    Runs: (signal) => runList(signal, () => ({ table: id }), noRuns).element,
    ...(isAdministrator()
      ? { Grants: (/** @type {AbortSignal} */ signal) => grantsOn(signal, { type: 'table', id }) }
      : {}),
  });
}

/** @param {TableDetail} table @param {() => Promise<void>} changed */
function summary(table, changed) {
  const refresh = async () => {
    await call('POST', path('tables', table.id, 'refresh')).finally(changed);
    announce(`Refreshed ${table.name}`);
  };
  const drop = async () => {
    await call('DELETE', path('tables', table.id));
    announce(`Deleted ${table.name} from the catalog`);
    go(['tables']);
  };
  const consequence =
    'It leaves the catalog with its grants, and that cannot be undone. No file is deleted. A table of a linked database is dropped in the other catalog too.';
  return [
    header(table.name, {
      parent: ['Tables', 'tables'],
      beside: h('span', { role: 'status' }, badge(table.health)),
      about: [words(table.kind), ' · ', code(table.sql_name)],
      actions: [
        table.may_drop && confirmed('Delete', table.name, consequence, drop),
        table.may_select &&
          h('a', { class: 'button', href: href(['sql'], { table: table.id }) }, icon('terminal'), 'Query'),
        table.may_refresh && action([icon('refresh'), 'Refresh'], refresh, { class: 'primary' }),
      ],
    }),
    table.error && problem(table.error),
    warnings(table.warnings),
    facts(
      [
        ['Lag', duration(table.lag_seconds)],
        ['Delta version', table.delta_version !== null && count(table.delta_version)],
        ['Rows', count(table.rows)],
        ['Files', count(table.data_files)],
        ['Size', bytes(table.bytes)],
        ['Refreshed', relative(table.refreshed_at)],
        ['Last check', table.last_run && runLink(table.last_run)],
      ],
      'figures',
    ),
  ];
}
