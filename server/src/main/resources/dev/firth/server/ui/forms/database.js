import { getAll } from '../lib/api.js';
import { named } from './controls.js';
import { group } from './form.js';
import { adding, COMMENT, formPage, NAME } from './page.js';

/** @import { View } from '../lib/router.js' */

/** @param {View} view */
export function databaseForm(view) {
  const about = 'A database groups tables. Iceberg clients know it as a warehouse.';
  formPage(view, { title: 'Add a database', about, parent: 'Databases' }, async () => ({
    fields: [
      NAME,
      COMMENT,
      {
        name: 'options/external_volume',
        label: 'Volume for new tables',
        type: 'select',
        choices: [['', 'None: the server’s warehouse'], ...named(await getAll('volumes'))],
      },
    ],
    ...adding('database', (values) => ({ ...values, options: group(values, 'options') })),
    test: undefined,
  }));
}
