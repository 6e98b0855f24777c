import { call, Failure, getAll, path } from '../lib/api.js';
import { textOf } from '../lib/json.js';
import { go } from '../lib/router.js';
import { announce } from '../parts/actions.js';
import { testConnection } from '../parts/checks.js';
import { is, named, only } from './controls.js';
import { group } from './form.js';
import { COMMENT, formPage, NAME } from './page.js';

/** @import { View } from '../lib/router.js' */
/** @import { Field } from './controls.js' */

const SOURCE = 'catalog/catalog_source';
const LOGIN = 'catalog/rest_authentication/type';
const REST = is(SOURCE, 'ICEBERG_REST');
const GLUE = is(SOURCE, 'GLUE');

/** @param {string} key @param {string} label @param {Partial<Field>} [more] @returns {Field} */
function login(key, label, more = { type: 'secret', required: true }) {
  return { name: `catalog/rest_authentication/${key}`, label, ...more };
}

/** @type {Field[]} */
const CATALOG = [
  {
    name: SOURCE,
    label: 'Catalog',
    type: 'select',
    choices: [
      ['ICEBERG_REST', 'Iceberg REST'],
      ['GLUE', 'AWS Glue'],
      ['HIVE', 'Hive Metastore'],
    ],
  },
  ...only(REST, [
    {
      name: 'catalog/rest_config/catalog_uri',
      label: 'URI',
      required: true,
      half: true,
      placeholder: 'https://catalog.example.com/api/catalog',
    },
    { name: 'catalog/rest_config/catalog_name', label: 'Warehouse', half: true },
    {
      name: LOGIN,
      label: 'Sign in with',
      type: 'select',
      choices: [
        ['OAUTH', 'An OAuth client'],
        ['BEARER', 'A bearer token'],
        ['SIGV4', 'AWS SigV4'],
        ['', 'Nothing'],
      ],
    },
  ]),
  ...only(GLUE, [
    { name: 'catalog/glue_region', label: 'Region', required: true, half: true, placeholder: 'us-east-1' },
    { name: 'catalog/glue_catalog_id', label: 'Catalog ID', half: true },
    { name: 'catalog/glue_aws_role_arn', label: 'Role to assume', half: true },
    { name: 'catalog/glue_endpoint', label: 'Endpoint', half: true },
  ]),
  {
    name: 'catalog/catalog_uri',
    label: 'URI',
    required: true,
    placeholder: 'thrift://host:9083',
    when: is(SOURCE, 'HIVE'),
  },
  ...only(is(LOGIN, 'OAUTH'), [
    login('oauth_client_id', 'Client ID', { required: true }),
    login('oauth_client_secret', 'Client secret'),
    login('oauth_allowed_scopes', 'Scopes', { type: 'names', half: true, placeholder: 'catalog' }),
    login('oauth_token_uri', 'Token URI', { half: true }),
  ]),
  ...only(is(LOGIN, 'BEARER'), [login('bearer_token', 'Token')]),
  ...only(is(LOGIN, 'SIGV4'), [login('sigv4_signing_region', 'Region', { required: true })]),
  {
    name: 'identity',
    label: 'AWS identity',
    type: 'select',
    choices: [
      ['keys', 'An access key'],
      ['chain', 'The server’s own'],
    ],
    when: (chosen) => GLUE(chosen) || chosen(LOGIN) === 'SIGV4',
  },
  ...only(is('identity', 'keys'), [login('aws_key_id', 'Access key ID'), login('aws_secret_key', 'Secret access key')]),
];

/** @type {Field[]} */
const DISCOVERY = [
  {
    name: 'link/allowed_namespaces',
    label: 'Only these namespaces',
    type: 'names',
    half: true,
    placeholder: 'sales, finance.eu',
  },
  { name: 'link/blocked_namespaces', label: 'Not these namespaces', type: 'names', half: true },
  {
    name: 'link/namespace_mode',
    label: 'Nested namespaces',
    type: 'select',
    half: true,
    choices: [
      ['PRESERVE_NESTED_NAMESPACE', 'Keep nested'],
      ['FLATTEN_NESTED_NAMESPACE', 'Flatten'],
      ['IGNORE_NESTED_NAMESPACE', 'Leave out'],
    ],
  },
  {
    name: 'link/sync_interval_seconds',
    label: 'Seconds between discoveries',
    type: 'number',
    half: true,
    placeholder: '30',
  },
  {
    name: 'link/allowed_write_operations',
    label: 'Writes',
    type: 'select',
    choices: [
      ['NONE', 'Refuse them'],
      ['ALL', 'Pass them on to the catalog'],
    ],
  },
];

/** @param {JsonObject} values @returns {JsonObject} */
function integration(values) {
  const options = { ...group(values, 'catalog'), table_format: 'ICEBERG', enabled: true };
  const chain = values.identity === 'chain' ? 'chain' : undefined;
  const aws = { ...group(options, 'rest_authentication'), type: 'SIGV4', aws_credentials: chain };
  return { name: values.name, options: values.identity ? { ...options, rest_authentication: aws } : options };
}

/** A link is an integration and a database of one name. @param {View} view */
export function linkForm(view) {
  const about = 'A link shows another catalog as a database here. The other catalog stays the source of truth.';
  formPage(view, { title: 'Add a link', about, parent: 'Links' }, async () => ({
    fields: [
      NAME,
      COMMENT,
      { title: 'The other catalog', fields: CATALOG },
      {
        title: 'Its files',
        fields: [
          {
            name: 'volume',
            label: 'Volume',
            type: 'select',
            half: true,
            choices: [['', 'None'], ...named(await getAll('volumes'))],
            hint: 'Glue and Hive need one.',
          },
          {
            name: 'catalog/rest_config/access_delegation_mode',
            label: 'Credentials',
            type: 'select',
            half: true,
            when: REST,
            choices: [
              ['', 'The volume’s'],
              ['VENDED_CREDENTIALS', 'Vended by the catalog'],
            ],
          },
        ],
      },
      { title: 'Discovery', fields: DISCOVERY },
    ],
    submit: 'Add link',
    test: (values) => ['integration', integration(values)],
    async save(values) {
      const name = textOf(values.name);
      const options = { linked_catalog: { catalog: name, ...group(values, 'link') }, external_volume: values.volume };
      // The server would store a link that does not work, and only warn.
      const { checks } = await testConnection({ kind: 'integration', definition: integration(values) });
      const failed = checks.find((check) => check.status === 'failed');
      if (failed) throw new Failure(400, { message: failed.detail ?? 'The test failed', hint: failed.hint });
      await call('POST', 'integrations', integration(values));
      try {
        /** @type {{ warnings: string[] }} */
        const { warnings } = await call('POST', 'databases', { name, comment: values.comment, options });
        announce(`Added the link ${name}`, warnings);
      } catch (failure) {
        // So that the form can be sent again. One that stays is listed with the links, and can be deleted there.
        await call('DELETE', path('integrations', name)).catch(() => {});
        throw failure;
      }

      go(['links']);
    },
  }));
}
