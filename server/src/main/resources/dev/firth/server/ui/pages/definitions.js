// The lists of volumes, connections, links and databases.

import { call, getAll, path } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { UNKNOWN } from '../lib/format.js';
import { at, textOf } from '../lib/json.js';
import { href } from '../lib/router.js';
import { announce, confirmed } from '../parts/actions.js';
import { testButton } from '../parts/checks.js';
import { below, grid } from '../parts/grid.js';
import { addLink, card, code, header } from '../parts/layout.js';
import { live } from '../parts/live.js';
import { empty } from '../parts/states.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { View } from '../lib/router.js' */
/** @import { Column } from '../parts/grid.js' */

/**
 * @param {AbortSignal} signal
 * @param {object} spec
 * @param {string} spec.kind
 * @param {string} spec.title
 * @param {Column<Definition>[]} spec.columns
 * @param {string} spec.consequence of deleting one
 * @param {() => Child} spec.nothing
 * @param {(one: Definition) => boolean} [spec.shown]
 * @param {boolean} [spec.tested]
 */
function definitions(signal, { kind, title, columns, consequence, nothing, shown = () => true, tested = true }) {
  /** @param {Definition} one */
  const actions = ({ name, options }) => [
    tested && testButton(kind, name),
    confirmed('Delete', name, consequence, async () => {
      await call('DELETE', path(`${kind}s`, name));
      // The form of a link made both. An integration that is refused stays in its list.
      if (option(options, 'linked_catalog/catalog') === name)
        await call('DELETE', path('integrations', name)).catch(() => {});
      announce(`Deleted ${name}`);
      await list.refresh();
    }),
  ];
  /** @type {Column<Definition>[]} */
  const all = [
    ['Name', (one) => [h('span', { class: 'name' }, one.name), below(one.comment)], 'wrapped'],
    ...columns,
    ['', actions, 'end'],
  ];
  /** @param {Definition[]} items @returns {Child} */
  const render = (items) =>
    items.length
      ? card(
          title,
          grid(title, all, items, (one) => one.name),
        )
      : nothing();
  const list = live(
    signal,
    () => getAll(`${kind}s`).then((items) => items.filter(shown)),
    render,
    () => 10_000,
  );
  return list.element;
}

/** The first of these options that is set. @param {Json | undefined} options @param {string[]} paths */
function option(options, ...paths) {
  const value = paths
    .map((one) => at(options, ...one.split('/')))
    .find((found) => found !== undefined && found !== null);
  return value === undefined ? null : textOf(value);
}

/** @param {string} label @param {string[]} paths @returns {Column<Definition>} */
function column(label, ...paths) {
  return [label, (one) => option(one.options, ...paths) ?? UNKNOWN];
}

/** @param {string[]} paths @returns {Column<Definition>} */
function place(...paths) {
  return ['Leads to', (one) => code(option(one.options, ...paths)) ?? UNKNOWN, 'wide'];
}

/** @param {Definition} volume */
function storage({ options }) {
  return [options.storage_locations].flat()[0];
}

/** @param {Definition} database */
function isLink({ options }) {
  return Boolean(options.linked_catalog);
}

/** @type {Column<Definition>} */
const TABLES = [
  'Tables',
  ({ name }) => h('a', { href: href(['tables'], { database: name }), 'aria-label': `Tables of ${name}` }, 'Show'),
];

/** @param {Parameters<typeof empty>} state */
function blank(...state) {
  return () => h('div', { class: 'card' }, empty(...state));
}

/** @param {View} view */
export function volumesPage({ root, signal }) {
  show(
    root,
    header('Volumes', {
      about: 'The folders and buckets that hold tables.',
      actions: [addLink('Add a table', 'table', false), addLink('Add a volume', 'volume')],
    }),
    definitions(signal, {
      kind: 'volume',
      title: 'External volumes',
      columns: [
        ['Provider', (one) => option(storage(one), 'storage_provider')],
        ['Location', (one) => code(option(storage(one), 'storage_base_url')), 'wide'],
        ['Writes', (one) => (option(one.options, 'allow_writes')?.toLowerCase() === 'false' ? 'Read-only' : 'Allowed')],
      ],
      consequence: 'Its stored credentials are forgotten. No file is deleted, and a volume that is in use is refused.',
      nothing: blank(
        'folder',
        'No volumes yet',
        'Add the folder or the bucket where your Delta or Iceberg tables lie.',
      ),
    }),
  );
}

/** @param {View} view */
export function connectionsPage({ root, signal }) {
  show(
    root,
    header('Connections', {
      about: 'Databases and folders that mappings and pipelines can reach.',
      actions: addLink('Add a connection', 'connection'),
    }),
    definitions(signal, {
      kind: 'connection',
      title: 'Stored connections',
      columns: [
        column('Type', 'type'),
        place('host', 'account', 'root', 'uri', 'url', 'region'),
        column('User', 'user'),
      ],
      consequence: 'Its stored secrets are forgotten, and jobs that use it will fail.',
      nothing: blank(
        'plug',
        'No connections yet',
        'Add one to compare or copy the tables of PostgreSQL, Snowflake, Databricks or Trino. Those in connections.yaml are not listed here.',
      ),
    }),
  );
}

/** @param {View} view */
export function linksPage({ root, signal }) {
  show(
    root,
    header('Links', {
      about: 'Other catalogs, each shown as a database here.',
      actions: addLink('Add a link', 'link'),
    }),
    definitions(signal, {
      kind: 'database',
      title: 'Linked databases',
      shown: isLink,
      columns: [
        column('Integration', 'linked_catalog/catalog'),
        column('Volume', 'external_volume'),
        column('Writes', 'linked_catalog/allowed_write_operations'),
        TABLES,
      ],
      consequence:
        'Its tables and their grants leave Firth, as does an integration of the same name that nothing else uses. Nothing changes in the other catalog.',
      nothing: blank(
        'link',
        'No links yet',
        'Add one to serve the tables of an Iceberg REST catalog, AWS Glue or a Hive Metastore.',
      ),
    }),
    definitions(signal, {
      kind: 'integration',
      title: 'Catalog integrations',
      columns: [
        column('Source', 'catalog_source'),
        place('settings/uri', 'settings/endpoint', 'settings/region'),
        column('Format', 'table_format'),
      ],
      consequence: 'Its stored secrets are forgotten. An integration that is in use is refused.',
      nothing: () => null,
    }),
  );
}

/** @param {View} view */
export function databasesPage({ root, signal }) {
  show(
    root,
    header('Databases', {
      about: 'Iceberg clients know each as a warehouse.',
      actions: addLink('Add a database', 'database'),
    }),
    definitions(signal, {
      kind: 'database',
      title: 'Firth’s own databases',
      shown: (database) => !isLink(database),
      tested: false,
      columns: [column('Volume', 'external_volume'), TABLES],
      consequence:
        'Its schemas, mirrors, links and grants leave the catalog, and that cannot be undone. No file is deleted.',
      nothing: blank('database', 'No databases yet', 'Add one to group your tables.'),
    }),
  );
}
