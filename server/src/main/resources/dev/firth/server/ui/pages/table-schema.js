import { h } from '../lib/dom.js';
import { relative } from '../lib/format.js';
import { copyButton } from '../parts/actions.js';
import { grid } from '../parts/grid.js';
import { card, code, facts } from '../parts/layout.js';

/** @param {TableDetail} table */
export function schema(table) {
  const properties = Object.entries(table.properties);
  return [
    card(
      'Columns',
      table.columns.length
        ? grid(
            'Columns',
            [
              ['Name', (column) => h('span', { class: 'name' }, column.name)],
              ['Type', (column) => code(column.type), 'wide'],
              ['NULL', (column) => (column.required ? 'Not allowed' : 'Allowed')],
              ['Comment', (column) => column.doc, 'wrapped'],
              ['Field ID', (column) => column.id, 'number extra'],
            ],
            table.columns,
            (column) => String(column.id),
          )
        : h('p', { class: 'none' }, 'The columns are known once the table has been refreshed.'),
    ),
    card(
      'Layout',
      facts([
        ['Partitioned by', code(table.partitioning.join(', ')) ?? 'Nothing'],
        ['Iceberg format version', table.format_version],
        ['Location', code(table.location)],
        ['Metadata file', code(table.metadata_location)],
        ['Last looked at', table.checked_at && relative(table.checked_at)],
      ]),
    ),
    properties.length > 0 && card('Properties', facts(properties.map(([name, value]) => [name, code(value) ?? '""']))),
  ];
}

/** @param {TableDetail} table */
export function snippets(table) {
  return table.snippets.map(({ engine, text }) =>
    card(engine, h('pre', {}, h('code', {}, text)), copyButton(`the snippet for ${engine}`, text)),
  );
}
