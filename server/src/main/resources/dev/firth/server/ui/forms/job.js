// What the forms of mappings and pipelines share.

import { call, get, path } from '../lib/api.js';
import { words } from '../lib/format.js';
import { go } from '../lib/router.js';
import { isAdministrator } from '../lib/session.js';
import { announce } from '../parts/actions.js';
import { forbidden } from '../parts/states.js';
import { COMMENT, formPage, NAME } from './page.js';

/** @import { View } from '../lib/router.js' */
/** @import { Field } from './controls.js' */
/** @import { Section } from './form.js' */

/** @type {Field[]} */
const TRIGGERS = [
  {
    name: 'schedule',
    label: 'Schedule',
    half: true,
    placeholder: '15m, or 0 6 * * *',
    hint: 'An interval, or cron’s five fields.',
  },
  {
    name: 'time_zone',
    label: 'Time zone',
    half: true,
    placeholder: 'UTC',
    choices: Intl.supportedValuesOf('timeZone').map((zone) => [zone, zone]),
  },
  {
    name: 'on_commit',
    label: 'After each commit to',
    type: 'lines',
    placeholder: 'shop.public.orders',
    hint: 'One table on each line.',
  },
  { name: 'enabled', label: 'Enabled', type: 'check', hint: 'Otherwise it runs only by hand.' },
];

/** @type {Field[]} */
const FAILURES = [
  { name: 'retries', label: 'Retries', type: 'number', half: true, placeholder: '0' },
  { name: 'retry_interval_seconds', label: 'Seconds before a retry', type: 'number', half: true, placeholder: '30' },
  { name: 'timeout_seconds', label: 'Timeout in seconds', type: 'number', half: true },
  {
    name: 'webhook',
    label: 'Webhook on failure',
    type: 'secret',
    hint: 'A URL. It is kept as a secret.',
    when: isAdministrator,
  },
];

/**
 * Adds a job, or edits the one that the view names.
 *
 * @param {View} view
 * @param {object} spec
 * @param {'mapping' | 'pipeline'} spec.kind
 * @param {string} spec.about
 * @param {() => Promise<Section[]> | Section[]} spec.sections
 * @param {(job: JsonObject) => JsonObject} [spec.toValues]
 * @param {(values: JsonObject) => JsonObject} [spec.toJob]
 */
export function jobForm(view, { kind, about, sections, toValues = (job) => job, toJob = (values) => values }) {
  const kinds = `${kind}s`;
  const title = view.name ? `Edit ${view.name}` : `Add a ${kind}`;
  formPage(view, { title, about, parent: words(kinds) }, async () => {
    /** @type {JsonObject | null} */
    const saved = view.name ? await get(path(kinds, view.name)) : null;
    if (saved && !saved.may_edit) return forbidden(`You may not edit this ${kind}`);
    /** @param {JsonObject} values */
    const definition = (values) => ({ ...toJob(values), ...(isAdministrator() ? {} : { webhook: saved?.webhook }) });
    return {
      fields: [
        { ...NAME, fixed: Boolean(saved) },
        COMMENT,
        ...(await sections()),
        { title: 'When it runs', fields: TRIGGERS },
        { title: 'Retries, timeout and webhook', folded: true, fields: FAILURES },
      ],
      initial: toValues(saved ?? { enabled: true }),
      submit: `Save ${kind}`,
      test: (values) => [kind, definition(values)],
      async save(values) {
        /** @type {Job} */
        const job = await (saved
          ? call('PUT', path(kinds, view.name), definition(values))
          : call('POST', kinds, definition(values)));
        announce(`Saved the ${kind} ${job.name}`);
        go([kinds, job.name]);
      },
    };
  });
}
