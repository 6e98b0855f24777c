import { get, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, duration, instant, UNKNOWN } from '../lib/format.js';
import { lagChart } from '../parts/chart.js';
import { below, grid } from '../parts/grid.js';
import { card, code } from '../parts/layout.js';
import { listQuery, pager } from '../parts/listing.js';
import { live } from '../parts/live.js';
import { badge } from '../parts/status.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Column } from '../parts/grid.js' */

/** @type {Column<Commit>[]} */
const DELTA = [
  ['Delta version', (commit) => h('strong', {}, count(commit.delta_version))],
  [
    'Delta commit',
    (commit) => [commit.operation ?? UNKNOWN, below(commit.committed_at && instant(commit.committed_at))],
  ],
];

/** @type {Column<Commit>[]} */
const ICEBERG = [
  ['Iceberg snapshot', snapshot, 'divided'],
  ['Added', (commit) => count(commit.added_rows), 'number'],
  ['Removed', (commit) => count(commit.removed_rows), 'number'],
  ['Rows', (commit) => count(commit.total_rows), 'number'],
  ['Lag', (commit) => duration(commit.lag_seconds), 'number'],
];

/** @param {Commit} commit */
function snapshot(commit) {
  if (commit.pending) return badge('pending');
  if (!commit.snapshot_id) return h('span', { class: 'muted' }, 'None of its own');
  return [
    code(commit.snapshot_id),
    below([commit.snapshot_operation, commit.published_at && [' · ', instant(commit.published_at)]]),
  ];
}

/** @param {AbortSignal} signal @param {string} id */
export function history(signal, id) {
  /** @param {List<Commit>} commits @returns {Child} */
  const render = (commits) => {
    const columns = commits.items.some((commit) => commit.delta_version !== null) ? [...DELTA, ...ICEBERG] : ICEBERG;
    return card(
      'Commits and snapshots',
      commits.total
        ? [
            grid('Commits and snapshots', columns, commits.items, (commit) =>
              JSON.stringify(commit.delta_version ?? commit.snapshot_id),
            ),
            pager(commits, () => list.refresh()),
          ]
        : h('p', { class: 'none' }, 'The table has no snapshot yet.'),
    );
  };
  const list = live(signal, () => get(path('tables', id, 'history'), listQuery()), render);
  return list.element;
}

/** @param {AbortSignal} signal @param {string} id */
export function lag(signal, id) {
  /** @param {{ points: LagPoint[] }} reply @returns {Child} */
  const render = ({ points }) =>
    card(
      'Lag over time',
      points.length
        ? lagChart(points, Math.max(280, chart.element.clientWidth - 34))
        : h('p', { class: 'none' }, 'Nothing is measured yet. Each refresh that publishes a commit adds a point.'),
    );
  const chart = live(signal, () => get(path('tables', id, 'lag')), render);
  return chart.element;
}
