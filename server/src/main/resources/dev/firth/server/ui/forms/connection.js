import { is, only } from './controls.js';
import { group } from './form.js';
import { adding, COMMENT, formPage, NAME } from './page.js';

/** @import { View } from '../lib/router.js' */
/** @import { Field } from './controls.js' */

const TYPE = 'options/type';

/** @param {string} key @param {string} label @param {Partial<Field>} [more] @returns {Field} */
function setting(key, label, more = {}) {
  return { name: `options/${key}`, label, half: true, ...more };
}

/** @param {string} key @param {string} label @param {string} [way] @returns {Field} */
function secret(key, label, way) {
  return setting(key, label, {
    type: 'secret',
    half: false,
    ...(way ? { required: true, when: is('login', way) } : {}),
  });
}

/** @param {[string, string][]} choices @returns {Field} */
function login(...choices) {
  return { name: 'login', label: 'Sign in with', type: 'select', choices };
}

/** @param {string} port */
function server(port) {
  return [setting('host', 'Host', { required: true }), setting('port', 'Port', { type: 'number', placeholder: port })];
}

const USER = setting('user', 'User');
const PASSWORD = secret('password', 'Password');
const DRIVER = setting('driver', 'Driver', {
  required: true,
  placeholder: '/opt/drivers/driver.jar',
  hint: 'A jar or a folder of jars on the server.',
});
const PLACE = [setting('catalog', 'Catalog'), setting('schema', 'Schema')];
const OAUTH = [
  setting('client_id', 'Client ID', { required: true, when: is('login', 'oauth') }),
  secret('client_secret', 'Client secret', 'oauth'),
];

/** @type {Record<string, [label: string, fields: Field[]]>} */
const TYPES = {
  postgresql: ['PostgreSQL', [...server('5432'), setting('database', 'Database'), USER, PASSWORD]],
  trino: ['Trino', [...server('8080, or 443 with a password'), ...PLACE, USER, PASSWORD]],
  snowflake: [
    'Snowflake',
    [
      setting('account', 'Account', { required: true, placeholder: 'organization-account' }),
      USER,
      setting('warehouse', 'Warehouse'),
      setting('role', 'Role'),
      setting('database', 'Database'),
      setting('schema', 'Schema'),
      login(['key', 'A private key'], ['token', 'A token'], ['password', 'A password']),
      secret('private_key', 'Private key', 'key'),
      { ...secret('passphrase', 'Passphrase'), when: is('login', 'key') },
      secret('token', 'Token', 'token'),
      secret('password', 'Password', 'password'),
    ],
  ],
  databricks: [
    'Databricks',
    [
      setting('host', 'Host', { required: true }),
      setting('http_path', 'HTTP path', { required: true, placeholder: '/sql/1.0/warehouses/…' }),
      ...PLACE,
      DRIVER,
      login(['token', 'A personal access token'], ['oauth', 'An OAuth client']),
      secret('token', 'Token', 'token'),
      ...OAUTH,
    ],
  ],
  jdbc: [
    'Another JDBC driver',
    [setting('url', 'URL', { required: true, half: false, placeholder: 'jdbc:…' }), DRIVER, USER, PASSWORD],
  ],
  storage: [
    'A folder or a bucket',
    [
      setting('root', 'Root', {
        required: true,
        half: false,
        placeholder: '/data/exports, s3://…, abfss://… or gs://…',
      }),
      login(
        ['', 'Nothing: a folder on the server'],
        ['s3', 'An S3 access key'],
        ['sas', 'An Azure SAS token'],
        ['account', 'An Azure account key'],
        ['gcs', 'A Google service account'],
      ),
      ...only(is('login', 's3'), [
        setting('s3.region', 'Region'),
        setting('s3.endpoint', 'Endpoint', { hint: 'For another server than AWS.' }),
      ]),
      secret('s3.access-key-id', 'Access key ID', 's3'),
      secret('s3.secret-access-key', 'Secret access key', 's3'),
      secret('adls.sas-token', 'SAS token', 'sas'),
      secret('adls.account-key', 'Account key', 'account'),
      setting('gcs.service-account-file', 'Key file on the server', { required: true, when: is('login', 'gcs') }),
    ],
  ],
  'iceberg-rest': [
    'Iceberg REST catalog',
    [
      setting('uri', 'URI', { required: true }),
      setting('warehouse', 'Warehouse'),
      login(['token', 'A bearer token'], ['oauth', 'An OAuth client'], ['', 'Nothing']),
      secret('token', 'Token', 'token'),
      ...OAUTH,
    ],
  ],
  glue: [
    'AWS Glue',
    [
      setting('region', 'Region', { required: true }),
      setting('catalog_id', 'Catalog ID'),
      login(['keys', 'An access key'], ['chain', 'The server’s AWS identity']),
      secret('access_key_id', 'Access key ID', 'keys'),
      secret('secret_access_key', 'Secret access key', 'keys'),
    ],
  ],
  hive: [
    'Hive Metastore',
    [setting('uri', 'URI', { required: true, placeholder: 'thrift://host:9083' }), setting('warehouse', 'Warehouse')],
  ],
};

/** @param {View} view */
export function connectionForm(view) {
  const about = 'Mappings and pipelines reach a connection’s tables as conn:NAME/schema.table.';
  const types = Object.entries(TYPES);
  formPage(view, { title: 'Add a connection', about, parent: 'Connections' }, () => ({
    fields: [
      NAME,
      COMMENT,
      {
        title: 'Where it leads',
        fields: [
          { name: TYPE, label: 'Type', type: 'select', choices: types.map(([type, [label]]) => [type, label]) },
          ...types.flatMap(([type, [, fields]]) => only(is(TYPE, type), fields)),
        ],
      },
      {
        title: 'More options',
        folded: true,
        fields: [
          {
            name: 'more',
            label: 'Other settings',
            type: 'pairs',
            placeholder: 'properties.sslmode = require',
            hint: 'One on each line, named as in connections.yaml.',
          },
        ],
      },
    ],
    ...adding('connection', (values) => ({
      name: values.name,
      comment: values.comment,
      options: {
        ...group(values, 'more'),
        ...group(values, 'options'),
        credentials: values.login === 'chain' ? 'chain' : undefined,
      },
    })),
  }));
}
