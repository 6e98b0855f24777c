import { h } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { icon } from './icons.js';

/** @import { Icon } from './icons.js' */
/** @typedef {'good' | 'bad' | 'warn' | 'busy' | 'plain'} Tone */

/** @type {Record<string, [label: string, tone: Tone, icon: Icon]>} */
const STATUSES = {
  failing: ['Failing', 'bad', 'cross'],
  lagging: ['Lagging', 'warn', 'clock'],
  starting: ['Starting', 'busy', 'spin'],
  fresh: ['Fresh', 'good', 'check'],
  manual: ['Manual', 'plain', 'dash'],
  pending: ['Pending', 'warn', 'clock'],

  queued: ['Queued', 'plain', 'clock'],
  running: ['Running', 'busy', 'spin'],
  pass_clean: ['Passed', 'good', 'check'],
  no_new_data: ['No new data', 'good', 'check'],
  succeeded: ['Succeeded', 'good', 'check'],
  fail_count: ['Counts differ', 'bad', 'cross'],
  fail_field: ['Fields differ', 'bad', 'cross'],
  fail_schema: ['Schemas differ', 'bad', 'cross'],
  reduced_fidelity: ['Reduced fidelity', 'warn', 'half'],
  not_ready: ['Not ready', 'warn', 'clock'],
  error: ['Error', 'bad', 'alert'],
  timed_out: ['Timed out', 'bad', 'alert'],
  lost: ['Lost', 'bad', 'alert'],
  cancelled: ['Cancelled', 'plain', 'dash'],

  passed: ['Passed', 'good', 'check'],
  failed: ['Failed', 'bad', 'cross'],
  warning: ['Warning', 'warn', 'alert'],
};

/** A status that is not known here is shown plainly, and never as good. @param {string} status */
export function describe(status) {
  const [label, tone, symbol] = STATUSES[status] ?? [words(status), 'plain', 'dash'];
  return { label, tone, symbol };
}

/** A word and a shape, as well as a colour. @param {string} status */
export function badge(status) {
  const { label, tone, symbol } = describe(status);
  return h('span', { class: `badge ${tone}` }, icon(symbol), label);
}

export const RUN_STATUSES = [
  ...['queued', 'running', 'pass_clean', 'no_new_data', 'succeeded', 'fail_count', 'fail_field', 'fail_schema'],
  ...['reduced_fidelity', 'not_ready', 'error', 'timed_out', 'lost', 'cancelled'],
];

/** @param {RunSummary} run */
export function isActive(run) {
  return run.status === 'queued' || run.status === 'running';
}
