import { form } from '../forms/form.js';
import { get, path } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { duration, relative, words } from '../lib/format.js';
import { isObject, textOf } from '../lib/json.js';
import { go, href } from '../lib/router.js';
import { isAdministrator } from '../lib/session.js';
import { joinNames } from '../lib/sql.js';
import { action, closer, dialog } from '../parts/actions.js';
import { testButton } from '../parts/checks.js';
import { grantsOn } from '../parts/grants.js';
import { icon } from '../parts/icons.js';
import { card, code, facts, header, tabs } from '../parts/layout.js';
import { live } from '../parts/live.js';
import { runLink, runList } from '../parts/run-list.js';
import { empty } from '../parts/states.js';
import { deleteButton, start, triggers } from './jobs.js';

/** @import { View } from '../lib/router.js' */

/** @param {View} view @param {'mapping' | 'pipeline'} kind */
export function jobPage({ root, signal: page, name }, kind) {
  /** @returns {Promise<Job>} */
  const load = () => get(path(`${kind}s`, name));
  const noRuns = () => empty('pulse', 'No runs yet', 'Run it now, or give it a schedule.');
  const sections = () =>
    tabs(page, {
      Runs: (signal) => runList(signal, () => ({ job: name, kind }), noRuns).element,
      Definition: (signal) => live(signal, load, definition, () => 15_000).element,
      ...(isAdministrator()
        ? { Grants: (/** @type {AbortSignal} */ signal) => grantsOn(signal, { type: kind, name }) }
        : {}),
    });
  const top = live(page, load, (job) => {
    if (root.children.length === 1) root.append(sections());
    return summary(job);
  });
  show(root, top.element);
}

/** @param {Job} job */
function summary(job) {
  const kinds = `${job.kind}s`;
  return [
    header(job.name, {
      parent: [words(kinds), kinds],
      beside: job.last_run && runLink(job.last_run),
      about: job.comment ?? (job.left && job.right && [code(job.left), ' ⇄ ', code(job.right)]),
      actions: [
        job.may_edit && [
          deleteButton(job, () => go([kinds])),
          testButton(job.kind, job.name, false),
          h('a', { class: 'button', href: href([kinds, job.name, 'edit']) }, 'Edit'),
        ],
        job.may_run && job.kind === 'pipeline' && isAdministrator() && action('Run with…', () => askParameters(job)),
        job.may_run && action([icon('play'), 'Run now'], () => start(job), { class: 'primary' }),
      ],
    }),
    facts(
      [
        ['Runs', triggers(job)],
        ['Next run', relative(job.next_run_at)],
        ['Last run', relative(job.last_run?.queued_at ?? null)],
        ['Owner', job.owner],
      ],
      'figures',
    ),
  ];
}

/** @param {Job} job */
function askParameters(job) {
  dialog(`Run ${job.name}`, (close) =>
    form({
      fields: [
        {
          name: 'parameters',
          label: 'Parameters',
          type: 'pairs',
          rows: 4,
          placeholder: 'day = 2026-01-31',
          hint: 'One on each line, for this run only. The others stay as saved.',
        },
      ],
      submit: 'Run',
      cancel: closer('Cancel', close),
      save: (values) => start(job, values.parameters),
    }),
  );
}

/** @param {JsonObject | null | undefined} values @returns {[string, HTMLElement | null][]} */
function listed(values) {
  return Object.entries(values ?? {}).map(([name, value]) => [name, code(spelled(value))]);
}

/** @param {Json | undefined} value */
function spelled(value) {
  if (isObject(value))
    return Object.entries(value)
      .map(([name, one]) => `${name} = ${textOf(one)}`)
      .join(', ');
  return Array.isArray(value) ? joinNames(value.map(textOf), ',') : textOf(value);
}

/** @param {Job} job */
function definition(job) {
  const parameters = listed(job.parameters);
  return [
    job.left &&
      job.right &&
      card(
        'Comparison',
        facts([
          ['Left', code(job.left)],
          ['Right', code(job.right)],
          ['Reads', job.incremental ? 'Only what has changed' : 'Everything, each time'],
          ...listed(job.options),
        ]),
      ),
    job.definition && card('Steps', h('pre', {}, h('code', {}, job.definition))),
    parameters.length > 0 && card('Parameters', facts(parameters)),
    card(
      'Running',
      facts([
        ['Runs', triggers(job)],
        ['After each commit to', code(job.on_commit.join(', '))],
        ['Retries', job.retries ? `${job.retries}, each after ${duration(job.retry_interval_seconds)}` : 'None'],
        ['Timeout', job.timeout_seconds !== null && duration(job.timeout_seconds)],
        ['Webhook on failure', job.webhook ? code(textOf(job.webhook)) : 'None'],
      ]),
    ),
  ];
}
