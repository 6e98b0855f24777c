import { named } from '../forms/controls.js';
import { form } from '../forms/form.js';
import { call, getAll } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { textOf } from '../lib/json.js';
import { isAdministrator } from '../lib/session.js';
import { action, announce, closer, confirmed, dialog } from './actions.js';
import { grid } from './grid.js';
import { icon } from './icons.js';
import { card } from './layout.js';
import { live } from './live.js';

/** @import { Query } from '../lib/api.js' */
/** @import { Field } from '../forms/controls.js' */
/** @import { Child } from '../lib/dom.js' */

/** @type {Record<string, string[]>} */
export const PRIVILEGES = {
  table: ['select', 'operate', 'write', 'ownership'],
  schema: ['select', 'operate', 'write', 'create_table', 'create_view', 'usage', 'ownership'],
  database: ['select', 'operate', 'write', 'create_schema', 'create_table', 'create_view', 'usage', 'ownership'],
  mapping: ['select', 'operate', 'ownership'],
  pipeline: ['select', 'operate'],
  volume: ['usage'],
  connection: ['usage'],
  integration: ['usage'],
};

/** As a statement spells it. @param {string} privilege */
function keyword(privilege) {
  return privilege.toUpperCase().replaceAll('_', ' ');
}

/** @param {string} type @returns {Field} */
export function privilegeField(type) {
  return {
    name: 'privilege',
    label: 'Privilege',
    type: 'select',
    choices: (PRIVILEGES[type] ?? []).map((name) => [name, keyword(name)]),
  };
}

/** The grants on one object. @param {AbortSignal} signal @param {Grant['on']} on */
export function grantsOn(signal, on) {
  const fields = async () => {
    /** @type {Principal[][]} */
    const [roles = [], users = []] = await Promise.all([getAll('roles'), getAll('users')]);
    /** @param {string} type @param {Principal[]} all @returns {[string, string][]} */
    const choices = (type, all) => named(all).map(([name]) => [`${type} ${name}`, `${words(type)} ${name}`]);
    /** @type {Field} */
    const to = {
      name: 'to',
      label: 'To',
      type: 'select',
      required: true,
      choices: [['', 'Choose…'], ...choices('role', roles), ...choices('user', users)],
    };
    return [privilegeField(on.type), to];
  };
  return grantList(signal, { on: on.type, id: on.id, name: on.name }, 'to', fields, (values) => {
    const [, type = '', name = ''] = /^(\w+) (.*)$/s.exec(textOf(values.to)) ?? [];
    return { privilege: textOf(values.privilege), on, to: { type, name } };
  });
}

/**
 * @param {AbortSignal} signal
 * @param {Query} query
 * @param {'on' | 'to'} side what differs from one grant to the next
 * @param {() => Promise<Field[]> | Field[]} fields of the form for another
 * @param {(values: JsonObject) => Grant} toGrant
 */
export function grantList(signal, query, side, fields, toGrant) {
  async function ask() {
    const known = await fields();
    dialog('Grant a privilege', (close) =>
      form({
        fields: known,
        submit: 'Grant',
        cancel: closer('Cancel', close),
        async save(values) {
          /** @type {{ warnings: string[] }} */
          const { warnings } = await call('POST', 'grants', toGrant(values));
          close();
          announce('Granted', warnings);
          list.refresh();
        },
      }),
    );
  }

  /** @param {Grant} grant */
  const revoke = ({ privilege, future, on, to }) =>
    confirmed(
      'Revoke',
      `${keyword(privilege)} from ${to.name}`,
      `This is on the ${on.type} ${on.name}, and takes effect at once.`,
      async () => {
        await call('POST', 'revocations', {
          privilege,
          future,
          on,
          to,
        });
        announce('Revoked');
        await list.refresh();
      },
    );

  /** @param {Grant[]} grants @returns {Child} */
  const render = (grants) =>
    card(
      'Grants',
      grants.length
        ? grid(
            'Grants',
            [
              [
                words(side),
                (grant) => [
                  h('span', { class: 'muted' }, `${words(grant[side].type)} `),
                  h('span', { class: 'name' }, grant[side].name),
                ],
                'wide',
              ],
              ['Privilege', ({ privilege, future }) => keyword(privilege) + (future ? ` on future ${future}s` : '')],
              ['', (grant) => isAdministrator() && revoke(grant), 'end'],
            ],
            grants,
            (grant) => JSON.stringify(grant),
          )
        : h('p', { class: 'none' }, 'Nothing is granted directly.'),
      isAdministrator() && action([icon('plus'), 'Grant'], ask),
    );
  // Roles that are held have a list of their own.
  /** @type {() => Promise<Grant[]>} */
  const load = async () => (await getAll('grants', query)).filter((grant) => grant.on.type !== 'role');
  const list = live(signal, load, render, () => 15_000);
  return list.element;
}
