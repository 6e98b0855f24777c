import { getAll } from '../lib/api.js';
import { is, named, only } from './controls.js';
import { group } from './form.js';
import { adding, COMMENT, formPage, NAME } from './page.js';

/** @import { View } from '../lib/router.js' */
/** @import { Field } from './controls.js' */

const PROVIDER = 'location/storage_provider';
const S3 = is(PROVIDER, 'S3', 'S3COMPAT');

/** @param {string} provider @param {string} label @param {string} placeholder @returns {Field} */
function root(provider, label, placeholder) {
  const hint = 'Firth reads nothing outside it.';
  return { name: 'location/storage_base_url', label, placeholder, hint, required: true, when: is(PROVIDER, provider) };
}

/** @param {string} name @param {string} label @param {string} way @returns {Field} */
function credential(name, label, way) {
  return { name: `location/credentials/${name}`, label, type: 'secret', required: true, when: is('identity', way) };
}

/** @param {Field['when']} when @param {[string, string][]} choices @returns {Field} */
function identity(when, choices) {
  return {
    name: 'identity',
    label: 'Sign in with',
    type: 'select',
    when,
    choices: [...choices, ['', 'The server’s own credentials']],
  };
}

/** @type {Field[]} */
const STORAGE = [
  {
    name: PROVIDER,
    label: 'Provider',
    type: 'select',
    choices: [
      ['LOCAL', 'A folder on the server'],
      ['S3', 'Amazon S3'],
      ['S3COMPAT', 'S3-compatible, such as MinIO'],
      ['AZURE', 'Azure Storage'],
      ['GCS', 'Google Cloud Storage'],
    ],
  },
  root('LOCAL', 'Folder', '/data/lake'),
  root('S3', 'Base URL', 's3://bucket/path'),
  root('S3COMPAT', 'Base URL', 's3://bucket/path'),
  root('AZURE', 'Base URL', 'abfss://container@account.dfs.core.windows.net/path'),
  root('GCS', 'Base URL', 'gs://bucket/path'),
  {
    name: 'location/storage_endpoint',
    label: 'Endpoint',
    required: true,
    half: true,
    placeholder: 'minio.example.com',
    when: is(PROVIDER, 'S3COMPAT'),
  },
  { name: 'location/storage_region', label: 'Region', half: true, placeholder: 'us-east-1', when: S3 },
  {
    name: 'options/allow_writes',
    label: 'Allow writes',
    type: 'check',
    hint: 'A mirror then goes into its table’s folder, as _iceberg.',
  },
];

/** @type {Field[]} */
const CREDENTIALS = [
  identity(is(PROVIDER, 'S3'), [['aws', 'An access key']]),
  // The server's own credentials never go to another endpoint.
  {
    ...identity(is(PROVIDER, 'S3COMPAT'), []),
    choices: [
      ['aws', 'An access key'],
      ['', 'What the storage settings say'],
    ],
  },
  identity(is(PROVIDER, 'AZURE'), [
    ['sas', 'A SAS token'],
    ['account', 'An account key'],
  ]),
  identity(is(PROVIDER, 'GCS'), [['hmac', 'An HMAC key']]),
  credential('aws_key_id', 'Access key ID', 'aws'),
  credential('aws_secret_key', 'Secret access key', 'aws'),
  credential('azure_sas_token', 'SAS token', 'sas'),
  credential('azure_account_key', 'Account key', 'account'),
  credential('gcs_key_id', 'Key ID', 'hmac'),
  credential('gcs_secret_key', 'Secret', 'hmac'),
  ...only(S3, [
    { name: 'location/storage_aws_role_arn', label: 'Role to assume', half: true, placeholder: 'arn:aws:iam::…' },
    { name: 'location/storage_aws_external_id', label: 'External ID', half: true },
  ]),
];

/** @param {View} view */
export function volumeForm(view) {
  const about = 'A volume is a folder or a bucket that holds tables, with the credentials to read it.';
  formPage(view, { title: 'Add a volume', about, parent: 'Volumes' }, async () => ({
    fields: [
      NAME,
      COMMENT,
      { title: 'Storage', fields: STORAGE },
      { title: 'Credentials', fields: CREDENTIALS },
      {
        title: 'More options',
        folded: true,
        fields: [
          {
            name: 'options/metadata_volume',
            label: 'Volume for mirrors',
            type: 'select',
            choices: [['', 'None'], ...named(await getAll('volumes'))],
          },
          {
            name: 'location/settings',
            label: 'Storage settings',
            type: 'pairs',
            placeholder: 's3.credentials = chain',
            hint: 'One on each line.',
          },
        ],
      },
    ],
    initial: { options: { allow_writes: true } },
    ...adding('volume', (values) => ({
      name: values.name,
      comment: values.comment,
      options: { ...group(values, 'options'), storage_locations: [{ name: 'main', ...group(values, 'location') }] },
    })),
  }));
}
