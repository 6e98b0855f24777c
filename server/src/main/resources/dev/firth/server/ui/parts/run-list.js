import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { duration, relative, words } from '../lib/format.js';
import { href } from '../lib/router.js';
import { below, grid } from './grid.js';
import { listQuery, pager } from './listing.js';
import { live } from './live.js';
import { badge, isActive } from './status.js';

/** @import { Query } from '../lib/api.js' */
/** @import { Child } from '../lib/dom.js' */

/** @param {RunSummary} run */
export function runLink(run) {
  return h('a', { class: 'badge-link', href: href(['runs', run.id]) }, badge(run.display_status));
}

/** So far, if it has not ended. @param {RunSummary} run */
export function took({ started_at, ended_at }) {
  return duration(started_at ? ((ended_at ? Date.parse(ended_at) : Date.now()) - Date.parse(started_at)) / 1000 : null);
}

/** @param {RunSummary} run */
export function trigger(run) {
  return words(run.trigger) + (run.attempt > 1 ? `, attempt ${run.attempt}` : '');
}

/** @param {AbortSignal} signal @param {() => Query} filters @param {() => Child} whenEmpty */
export function runList(signal, filters, whenEmpty) {
  /** @returns {Promise<List<RunSummary>>} */
  const load = () => get('runs', { ...listQuery(), ...filters() });
  /** @param {List<RunSummary>} runs @returns {Child} */
  const render = (runs) =>
    h(
      'div',
      { class: 'card' },
      runs.total
        ? [
            grid(
              'Runs',
              [
                [
                  'Run',
                  (run) => [h('a', { class: 'name', href: href(['runs', run.id]) }, run.job), below(run.summary)],
                  'wide',
                ],
                ['Status', (run) => badge(run.display_status)],
                ['Kind', (run) => words(run.kind), 'extra'],
                ['Trigger', trigger, 'extra'],
                ['Queued', (run) => relative(run.queued_at), 'extra'],
                ['Took', took, 'number extra'],
              ],
              runs.items,
              (run) => run.id,
            ),
            pager(runs, () => list.refresh()),
          ]
        : whenEmpty(),
    );
  const list = live(signal, load, render, (runs) => (runs.items.some(isActive) ? 1000 : 3000));
  return list;
}
