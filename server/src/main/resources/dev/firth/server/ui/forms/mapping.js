import { get, getAll } from '../lib/api.js';
import { isObject } from '../lib/json.js';
import { query } from '../lib/router.js';
import { isAdministrator } from '../lib/session.js';
import { named } from './controls.js';
import { group } from './form.js';
import { jobForm } from './job.js';

/** @import { View } from '../lib/router.js' */
/** @import { Field } from './controls.js' */

/** @type {Field} */
const KEY = {
  name: 'options/key',
  label: 'Key',
  type: 'names',
  placeholder: 'id',
  hint: 'Columns that pair the rows, with commas between them. Without a key, changed fields cannot be shown.',
};

/** @type {Field[]} */
const RULES = [
  { name: 'options/where', label: 'Only rows where', type: 'area', placeholder: "day >= '2026-01-01'" },
  { name: 'options/columns', label: 'Only these columns', type: 'names', half: true },
  { name: 'options/exclude', label: 'Not these columns', type: 'names', half: true },
  {
    name: 'options/map',
    label: 'Columns of different names',
    type: 'pairs',
    half: true,
    placeholder: 'left_name = right_name',
  },
  { name: 'options/tolerance', label: 'Tolerances', type: 'pairs', half: true, placeholder: 'price = 0.01' },
];

/** Whether a field shows the whole of a saved option. @param {[string, Json | undefined]} option */
function hasField([name, value]) {
  const type = [KEY, ...RULES].find((field) => field.name === `options/${name}`)?.type;
  return type === 'names' ? Array.isArray(value) : type === 'pairs' ? isObject(value) : type === 'area';
}

async function addresses() {
  /** @type {[TableList, Definition[]]} */
  const [tables, connections] = await Promise.all([
    get('tables', { limit: 1000 }),
    isAdministrator() ? getAll('connections') : [],
  ]);
  const names = [
    ...tables.items.flatMap((table) => table.sql_name ?? []),
    ...connections.map(({ name }) => `conn:${name}/`),
  ];
  return named(names.map((name) => ({ name })));
}

/** @param {View} view */
export function mappingForm(view) {
  jobForm(view, {
    kind: 'mapping',
    about:
      'A mapping is a saved comparison. Each run proves that two tables hold the same rows, or shows where they differ.',
    async sections() {
      const choices = await addresses();
      return [
        {
          title: 'What it compares',
          fields: [
            {
              name: 'left',
              label: 'Left',
              required: true,
              half: true,
              choices,
              placeholder: 'shop.public.orders',
              hint: 'A table, a path, or conn:NAME/schema.table.',
            },
            {
              name: 'right',
              label: 'Right',
              required: true,
              half: true,
              choices,
              placeholder: 'conn:warehouse/public.orders',
            },
            KEY,
            { name: 'incremental', label: 'Read only what has changed since the last run', type: 'check' },
          ],
        },
        {
          title: 'Filters, columns and tolerances',
          folded: !view.name,
          fields: [
            ...RULES,
            {
              name: 'more',
              label: 'Other options',
              type: 'json',
              placeholder: '{"show": 100}',
              hint: 'Long flags of firth compare, as JSON.',
            },
          ],
        },
      ];
    },
    toValues(job) {
      const options = Object.entries(group(job, 'options'));
      return {
        left: query().left,
        ...job,
        options: Object.fromEntries(options.filter(hasField)),
        more: Object.fromEntries(options.filter((option) => !hasField(option))),
      };
    },
    toJob: ({ more, ...values }) => ({ ...values, options: { ...group(more), ...group(values, 'options') } }),
  });
}
