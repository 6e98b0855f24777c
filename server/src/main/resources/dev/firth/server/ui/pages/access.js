// Users and roles. They are changed by statements, with every name and text quoted.

import { form } from '../forms/form.js';
import { getAll } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { textOf } from '../lib/json.js';
import { href } from '../lib/router.js';
import { execute, identifier, literal } from '../lib/sql.js';
import { action, announce, closer, dialog } from '../parts/actions.js';
import { grid } from '../parts/grid.js';
import { icon } from '../parts/icons.js';
import { card, header } from '../parts/layout.js';
import { live } from '../parts/live.js';
import { badge } from '../parts/status.js';

/** @import { Field } from '../forms/controls.js' */
/** @import { Child } from '../lib/dom.js' */
/** @import { View } from '../lib/router.js' */
/** @import { Column } from '../parts/grid.js' */

/**
 * Asks for values, and runs the statement that they make.
 *
 * @param {string} title @param {Field[]} fields
 * @param {(values: Record<string, string>) => string} statement @param {(reply: SqlReply) => unknown} done
 */
export function askAndExecute(title, fields, statement, done) {
  dialog(title, (close) =>
    form({
      fields,
      submit: title,
      cancel: closer('Cancel', close),
      async save(values) {
        const reply = await execute(
          statement(Object.fromEntries(Object.entries(values).map(([name, value]) => [name, textOf(value)]))),
        );
        close();
        done(reply);
      },
    }),
  );
}

/** @type {Field} */
export const PASSWORD = {
  name: 'password',
  label: 'Password',
  type: 'password',
  autocomplete: 'new-password',
  hint: 'At least 8 characters.',
};

/** @param {View} view */
export function accessPage({ root, signal }) {
  show(
    root,
    header('Access', { about: 'A user sees only what was granted to it, or to one of its roles.' }),
    principals(signal, 'user'),
    principals(signal, 'role'),
  );
}

/** @param {AbortSignal} signal @param {'user' | 'role'} type */
function principals(signal, type) {
  const title = words(`${type}s`);
  /** @type {Field} */
  const nameField = { name: 'name', label: 'Name', required: true };
  const add = () =>
    askAndExecute(
      `Add ${type}`,
      type === 'user'
        ? [nameField, { ...PASSWORD, hint: 'At least 8 characters. A user without one signs in with a token.' }]
        : [nameField],
      ({ name = '', password }) =>
        `CREATE ${type} ${identifier(name)}${password ? ` PASSWORD = ${literal(password)}` : ''}`,
      () => {
        announce(`Added the ${type}`);
        list.refresh();
      },
    );
  /** @type {Column<Principal>[]} */
  const columns = [
    [
      'Name',
      ({ name, disabled }) => [
        h('a', { class: 'name', href: href([`${type}s`, name]) }, name),
        ' ',
        disabled && badge('disabled'),
      ],
      'wrapped',
    ],
    ['Has the roles', ({ roles }) => roles.join(', ') || h('span', { class: 'muted' }, 'None'), 'wide'],
  ];
  /** @param {Principal[]} all @returns {Child} */
  const render = (all) =>
    card(
      title,
      all.length
        ? grid(title, columns, all, ({ name }) => name)
        : h('p', { class: 'none' }, `No ${type}s yet. Add one for each person or engine.`),
      action([icon('plus'), `Add a ${type}`], add),
    );
  const list = live(
    signal,
    () => getAll(`${type}s`),
    render,
    () => 15_000,
  );
  return list.element;
}
