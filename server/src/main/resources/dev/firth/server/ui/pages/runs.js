import { named } from '../forms/controls.js';
import { getAll } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { query } from '../lib/router.js';
import { header } from '../parts/layout.js';
import { filter, isFiltered, listQuery } from '../parts/listing.js';
import { runList } from '../parts/run-list.js';
import { empty } from '../parts/states.js';
import { describe, RUN_STATUSES } from '../parts/status.js';

/** @import { View } from '../lib/router.js' */

const FILTERS = ['job', 'kind', 'display_status', 'trigger', 'table'];
const PROBLEMS = RUN_STATUSES.filter((status) => ['bad', 'warn'].includes(describe(status).tone));

/** @param {string[]} values @returns {[string, string][]} */
function choices(...values) {
  return values.map((value) => [value, words(value)]);
}

/** @param {View} view */
export function runsPage({ root, signal }) {
  const filters = () => {
    const hours = Number(query().hours);
    return {
      ...listQuery(...FILTERS),
      since: hours > 0 && hours < 1e6 ? new Date(Date.now() - hours * 3_600_000).toISOString() : null,
    };
  };
  const list = runList(signal, filters, () =>
    isFiltered(...FILTERS, 'hours')
      ? empty(
          'search',
          'No run matches',
          'Try fewer filters.',
          h('a', { class: 'button', href: '#/runs' }, 'Show all runs'),
        )
      : empty(
          'pulse',
          'No runs yet',
          'Run a mapping or a pipeline, or give it a schedule.',
          h('a', { class: 'button', href: '#/mappings' }, 'Go to the mappings'),
        ),
  );
  const jobs = Promise.all([getAll('mappings'), getAll('pipelines')]).then(
    (both) => [...new Map(named(both.flat()))],
    () => [],
  );
  /** @type {[string, string][]} */
  const statuses = RUN_STATUSES.map((status) => [status, describe(status).label]);
  show(
    root,
    header('Runs'),
    h(
      'div',
      { class: 'toolbar' },
      filter('Status', 'display_status', [[PROBLEMS.join(), 'Failed or not proven'], ...statuses], list.refresh),
      filter('Job', 'job', jobs, list.refresh),
      filter('Kind', 'kind', choices('mapping', 'pipeline'), list.refresh),
      filter('Trigger', 'trigger', choices('manual', 'schedule', 'commit', 'retry'), list.refresh),
      filter(
        'Time',
        'hours',
        [
          ['1', 'Last hour'],
          ['24', 'Last day'],
          ['168', 'Last week'],
        ],
        list.refresh,
      ),
    ),
    list.element,
  );
}
