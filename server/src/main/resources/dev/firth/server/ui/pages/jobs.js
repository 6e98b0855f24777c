import { call, get, path } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { relative, words } from '../lib/format.js';
import { go, href } from '../lib/router.js';
import { isAdministrator } from '../lib/session.js';
import { action, announce, confirmed } from '../parts/actions.js';
import { below, grid } from '../parts/grid.js';
import { addLink, header } from '../parts/layout.js';
import { filter, isFiltered, listQuery, pager, search } from '../parts/listing.js';
import { live } from '../parts/live.js';
import { runLink } from '../parts/run-list.js';
import { empty } from '../parts/states.js';
import { describe, RUN_STATUSES } from '../parts/status.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { View } from '../lib/router.js' */
/** @import { Column } from '../parts/grid.js' */

const FILTERS = ['q', 'display_status'];
const PURPOSES = {
  mapping: 'A mapping compares two tables: by hand, on a schedule, or after each commit.',
  pipeline: 'A pipeline copies and checks tables in steps: by hand, on a schedule, or after each commit.',
};

/** @type {Column<Job>[]} */
const COLUMNS = [
  [
    'Name',
    (job) => [
      h('a', { class: 'name', href: href([`${job.kind}s`, job.name]) }, job.name),
      below(job.comment ?? (job.left && job.right && `${job.left} ⇄ ${job.right}`)),
    ],
    'wide',
  ],
  ['Last run', (job) => (job.last_run ? runLink(job.last_run) : h('span', { class: 'muted' }, 'Never run'))],
  ['When', (job) => relative(job.last_run?.queued_at ?? null), 'extra'],
  ['Runs', triggers, 'extra'],
  ['Next', (job) => relative(job.next_run_at), 'extra'],
];

/** @param {Job} job */
export function triggers({ enabled, schedule, time_zone, on_commit }) {
  if (!enabled) return 'Disabled';
  const timed = schedule && (schedule.includes(' ') ? `${schedule} (${time_zone})` : `every ${schedule}`);
  const text = [timed, on_commit.length && 'on commit'].filter(Boolean).join(', ') || 'by hand';
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Starts a run, and goes to it. @param {Job} job @param {Json} [parameters] */
export async function start(job, parameters) {
  /** @type {Run} */
  const run = await call('POST', path(`${job.kind}s`, job.name, 'runs'), { parameters });
  go(['runs', run.id]);
}

/** @param {Job} job @param {() => unknown} deleted */
export function deleteButton({ kind, name }, deleted) {
  return confirmed(
    'Delete',
    name,
    'It will not run again, and its runs and grants go with it. No table is changed.',
    async () => {
      await call('DELETE', path(`${kind}s`, name));
      announce(`Deleted the ${kind} ${name}`);
      await deleted();
    },
  );
}

/** @param {Job} job @param {() => unknown} changed */
function rowActions(job, changed) {
  return [
    job.may_edit && deleteButton(job, changed),
    job.may_edit &&
      h(
        'a',
        { class: 'button quiet', href: href([`${job.kind}s`, job.name, 'edit']), 'aria-label': `Edit ${job.name}` },
        'Edit',
      ),
    job.may_run && action('Run', () => start(job), { class: 'quiet', 'aria-label': `Run ${job.name}` }),
  ];
}

/** @param {View} view @param {'mapping' | 'pipeline'} kind */
export function jobsPage({ root, signal }, kind) {
  const kinds = `${kind}s`;
  const mayAdd = kind === 'mapping' || isAdministrator();
  const changed = () => list.refresh();
  /** @type {Column<Job>[]} */
  const columns = [...COLUMNS, ['', (job) => rowActions(job, changed), 'end']];
  const nothing = () =>
    isFiltered(...FILTERS)
      ? empty(
          'search',
          `No ${kind} matches`,
          'Try another search.',
          h('a', { class: 'button', href: href([kinds]) }, `Show all ${kinds}`),
        )
      : empty(
          kind === 'mapping' ? 'compare' : 'steps',
          `No ${kinds} yet`,
          `${PURPOSES[kind]} ${mayAdd ? 'Add one to begin.' : 'An administrator can grant you one.'}`,
        );
  /** @param {List<Job>} jobs @returns {Child} */
  const render = (jobs) =>
    h(
      'div',
      { class: 'card' },
      jobs.total ? [grid(words(kinds), columns, jobs.items, (job) => job.name), pager(jobs, changed)] : nothing(),
    );
  const list = live(signal, () => get(kinds, listQuery(...FILTERS)), render);
  show(
    root,
    header(words(kinds), { actions: mayAdd && addLink(`Add a ${kind}`, kind) }),
    h(
      'div',
      { class: 'toolbar' },
      search(`Search ${kinds}`, changed),
      filter(
        'Last run',
        'display_status',
        RUN_STATUSES.map((status) => [status, describe(status).label]),
        changed,
      ),
    ),
    list.element,
  );
}
