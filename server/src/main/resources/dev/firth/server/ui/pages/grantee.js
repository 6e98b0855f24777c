import { is, named, only } from '../forms/controls.js';
import { Failure, getAll } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { textOf } from '../lib/json.js';
import { go, href } from '../lib/router.js';
import { execute, identifier, literal } from '../lib/sql.js';
import { action, announce, closer, confirmed, copyButton, dialog, footer } from '../parts/actions.js';
import { grantList, PRIVILEGES, privilegeField } from '../parts/grants.js';
import { grid } from '../parts/grid.js';
import { icon } from '../parts/icons.js';
import { card, header } from '../parts/layout.js';
import { live } from '../parts/live.js';
import { badge } from '../parts/status.js';
import { askAndExecute, PASSWORD } from './access.js';

/** @import { Field } from '../forms/controls.js' */
/** @import { Child } from '../lib/dom.js' */
/** @import { View } from '../lib/router.js' */
/** @typedef {(message: string) => Promise<void>} Changed */

/** @type {Field[]} */
const GRANT = [
  {
    name: 'type',
    label: 'On a',
    type: 'select',
    half: true,
    choices: Object.keys(PRIVILEGES).map((type) => [type, words(type)]),
  },
  ...Object.keys(PRIVILEGES).flatMap((type) => only(is('type', type), [{ ...privilegeField(type), half: true }])),
  {
    name: 'name',
    label: 'Its full name',
    required: true,
    placeholder: 'shop.public.orders',
    hint: 'A privilege on a database or a schema holds for all that is or will be inside.',
  },
];

/** One user or role. @param {View} view @param {'user' | 'role'} type */
export function granteePage({ root, signal, name }, type) {
  const who = `${type} ${identifier(name)}`;
  const load = async () => {
    /** @type {Principal[]} */
    const all = await getAll(`${type}s`);
    const found = all.find((one) => one.name === name);
    if (!found) throw new Failure(404, { message: `There is no ${type} ${name}` });
    return found;
  };
  /** @type {Changed} */
  const changed = (message) => {
    announce(message);
    return top.refresh();
  };
  const remove = async () => {
    await execute(`DROP ${who}`);
    announce(`Deleted the ${type} ${name}`);
    go(['access']);
  };
  /** @param {JsonObject} values @returns {Grant} */
  const toGrant = (values) => ({
    privilege: textOf(values.privilege),
    on: { type: textOf(values.type), name: textOf(values.name) },
    to: { type, name },
  });
  /** @param {Principal} principal @returns {Child} */
  const render = (principal) => {
    if (root.children.length === 1) root.append(grantList(signal, { to: type, name }, 'on', () => GRANT, toGrant));
    return [
      header(name, {
        parent: ['Access', 'access'],
        beside: principal.disabled && badge('disabled'),
        about: words(type),
        actions: [
          confirmed('Delete', name, 'Its grants go with it, and access through it ends at once.', remove),
          type === 'user' && userActions(who, principal, changed),
        ],
      }),
      roles(who, principal, changed),
    ];
  };
  const top = live(signal, load, render, () => 15_000);
  show(root, top.element);
}

/** @param {string} who @param {Principal} user @param {Changed} changed */
function userActions(who, { disabled }, changed) {
  const toggle = () =>
    execute(`ALTER ${who} SET DISABLED = ${!disabled}`).then(() => changed(disabled ? 'Enabled' : 'Disabled'));
  const setPassword = () =>
    askAndExecute(
      'Set password',
      [{ ...PASSWORD, required: true }],
      ({ password = '' }) => `ALTER ${who} SET PASSWORD = ${literal(password)}`,
      () => changed('The password is set'),
    );
  const addToken = () =>
    askAndExecute(
      'Add token',
      [
        { name: 'name', label: 'Name', required: true, half: true },
        { name: 'days', label: 'Days until it expires', type: 'number', required: true, half: true },
      ],
      ({ name = '', days }) =>
        `ALTER ${who} ADD PROGRAMMATIC ACCESS TOKEN ${identifier(name)} DAYS_TO_EXPIRY = ${days}`,
      showToken,
    );
  return [
    action(disabled ? 'Enable' : 'Disable', toggle),
    action('Set a password', setPassword),
    action('Add a token', addToken),
  ];
}

/** @param {SqlReply} reply */
function showToken({ results: [result] }) {
  const token = textOf(result?.rows[0]?.[result.columns.findIndex(({ name }) => name === 'token_secret')]);
  dialog('The new token', (close) => [
    h('p', {}, 'Copy it now. It is not shown again.'),
    h('pre', {}, token),
    footer(copyButton('the token', token), closer('Close', close)),
  ]);
}

/** @param {string} who @param {Principal} principal @param {Changed} changed */
function roles(who, principal, changed) {
  const grant = async () => {
    const choices = named(await getAll('roles')).filter(
      ([role]) => role !== 'public' && !principal.roles.includes(role),
    );
    askAndExecute(
      'Grant role',
      [{ name: 'role', label: 'Role', type: 'select', required: true, choices: [['', 'Choose…'], ...choices] }],
      ({ role = '' }) => `GRANT ROLE ${identifier(role)} TO ${who}`,
      () => changed('Granted'),
    );
  };
  /** @param {string} role */
  const revoke = (role) =>
    confirmed('Revoke', role, `${principal.name} loses what only this role gave.`, () =>
      execute(`REVOKE ROLE ${identifier(role)} FROM ${who}`).then(() => changed('Revoked')),
    );
  return card(
    'Roles',
    principal.roles.length
      ? grid(
          'Roles',
          [
            ['Role', (role) => h('a', { class: 'name', href: href(['roles', role]) }, role), 'wide'],
            ['', revoke, 'end'],
          ],
          principal.roles,
          String,
        )
      : h('p', { class: 'none' }, 'None but public, which everyone has.'),
    action([icon('plus'), 'Grant a role'], grant),
  );
}
