import { getAll } from '../lib/api.js';
import { at } from '../lib/json.js';
import { addLink } from '../parts/layout.js';
import { empty } from '../parts/states.js';
import { is, named, only } from './controls.js';
import { group } from './form.js';
import { adding, formPage } from './page.js';

/** @import { View } from '../lib/router.js' */
/** @import { Field } from './controls.js' */

const FORMAT = 'table_format';

/** @type {Field[]} */
const MORE = [
  {
    name: 'refresh',
    label: 'Refresh',
    type: 'select',
    choices: [
      ['polled', 'At each poll, and when it is read'],
      ['read', 'Only when it is read'],
      ['manual', 'Only by hand'],
    ],
  },
  ...only(is(FORMAT, 'delta'), [
    {
      name: 'options/format_version',
      label: 'Iceberg format version',
      type: 'number',
      half: true,
      placeholder: '2, or 3 if the table needs it',
    },
    { name: 'options/partition_zone', label: 'Zone of timestamp partitions', half: true, placeholder: 'UTC' },
    {
      name: 'options/mend',
      label: 'Rewrite files that Iceberg cannot share',
      type: 'check',
      hint: 'Otherwise a table with such files is refused.',
    },
  ]),
];

/** @param {View} view */
export function tableForm(view) {
  const about = 'A Delta table gets an Iceberg mirror that stays fresh. No data is copied.';
  formPage(view, { title: 'Add a table', about, parent: 'Tables' }, async () => {
    /** @type {Definition[][]} */
    const [volumes = [], databases = [], integrations = []] = await Promise.all(
      ['volumes', 'databases', 'integrations'].map((kind) => getAll(kind)),
    );
    const catalogs = integrations.filter(
      ({ options }) => String(options.catalog_source).toUpperCase() !== 'OBJECT_STORE',
    );
    if (!volumes.length && !catalogs.length) {
      return empty(
        'folder',
        'Add a volume first',
        'A table lies in a volume: a folder or a bucket.',
        addLink('Add a volume', 'volume'),
      );
    }
    /** @type {[string, string][]} */
    const formats = [
      ['delta', 'A Delta table in a volume'],
      ['iceberg', 'An Iceberg table in a volume'],
    ];
    if (catalogs.length) formats.push(['', 'A table of another catalog']);
    return {
      fields: [
        {
          title: 'Source',
          fields: [
            { name: FORMAT, label: 'Kind', type: 'select', choices: formats },
            ...only(is(FORMAT, 'delta', 'iceberg'), [
              {
                name: 'options/external_volume',
                label: 'Volume',
                type: 'select',
                required: true,
                half: true,
                choices: named(volumes),
              },
              {
                name: 'options/base_location',
                label: 'Folder in the volume',
                required: true,
                half: true,
                placeholder: 'sales/orders',
              },
            ]),
            ...only(is(FORMAT, ''), [
              { name: 'options/catalog', label: 'Catalog', type: 'select', half: true, choices: named(catalogs) },
              {
                name: 'options/external_volume',
                label: 'Volume',
                type: 'select',
                half: true,
                choices: [...named(volumes), ['', 'None']],
              },
              {
                name: 'options/catalog_namespace',
                label: 'Namespace there',
                type: 'levels',
                required: true,
                half: true,
              },
              { name: 'options/catalog_table_name', label: 'Name there', required: true, half: true },
            ]),
          ],
        },
        {
          title: 'In Firth',
          fields: [
            {
              name: 'database',
              label: 'Database',
              type: 'select',
              half: true,
              choices: named(databases.filter(({ options }) => !at(options, 'linked_catalog'))),
            },
            { name: 'namespace', label: 'Schema', type: 'levels', required: true, half: true },
            { name: 'name', label: 'Name', required: true },
          ],
        },
        { title: 'More options', folded: true, fields: MORE },
      ],
      initial: { database: 'firth', namespace: ['default'] },
      ...adding('table', ({ refresh, ...values }) => ({
        ...values,
        options: { ...group(values, 'options'), auto_refresh: refresh === 'read' ? undefined : refresh === 'polled' },
      })),
    };
  });
}
