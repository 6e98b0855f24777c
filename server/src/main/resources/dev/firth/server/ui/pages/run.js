import { call, get, path } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { bytes, count, counted, instant, words } from '../lib/format.js';
import { roughly, textOf } from '../lib/json.js';
import { go, href } from '../lib/router.js';
import { action, announce } from '../parts/actions.js';
import { below } from '../parts/grid.js';
import { icon } from '../parts/icons.js';
import { card, code, facts, header } from '../parts/layout.js';
import { live } from '../parts/live.js';
import { took, trigger } from '../parts/run-list.js';
import { notice, problem } from '../parts/states.js';
import { badge, describe, isActive } from '../parts/status.js';
import { comparison } from './run-comparison.js';
import { activeSteps, pipeline } from './run-steps.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { View } from '../lib/router.js' */

/** @type {Record<string, [string, string]>} */
const UNPROVEN = {
  reduced_fidelity: [
    'This is not a pass',
    'A reader rounds some values, so the rows agree only as far as it can show. Compare through a reader that is exact.',
  ],
  not_ready: [
    'This is not a pass',
    'A mirror was behind its table, so no rows were compared. Run it again once the mirror is fresh.',
  ],
};

/** @param {View} view */
export function runPage({ root, signal, name: id }) {
  /** @param {Run} run @returns {Child} */
  const render = (run) => [top(run, () => page.refresh()), verdict(run), result(run), details(run)];
  const page = live(
    signal,
    () => get(path('runs', id)),
    render,
    (run) => (isActive(run) ? 700 : 60_000),
  );
  show(root, page.element);
}

/** @param {Run} run @param {() => Promise<void>} changed */
function top(run, changed) {
  const cancel = async () => {
    await call('POST', path('runs', run.id, 'cancel')).finally(changed);
    announce('Asked the run to stop');
  };
  const retry = async () => {
    /** @type {Run} */
    const next = await call('POST', path('runs', run.id, 'retry'));
    go(['runs', next.id]);
  };
  return header(run.job, {
    parent: ['Runs', 'runs'],
    beside: h('span', { role: 'status' }, badge(run.display_status)),
    about: [
      'Run of the ',
      h('a', { href: href([`${run.kind}s`, run.job]) }, run.kind),
      ' · ',
      trigger(run),
      ' · ',
      instant(run.queued_at),
    ],
    actions: [
      run.may_cancel && action('Cancel run', cancel, { 'data-key': 'cancel' }),
      run.may_retry && action([icon('refresh'), run.passed ? 'Run again' : 'Retry'], retry, { class: 'primary' }),
    ],
  });
}

/** @param {Run} run */
function verdict(run) {
  if (isActive(run)) return progress(run);
  const unproven = UNPROVEN[run.display_status];
  if (unproven) return notice('warn', unproven[0], h('p', {}, unproven[1]));
  const { tone, label } = describe(run.display_status);
  return run.error ? problem(run.error, tone) : notice(tone, run.summary ?? label);
}

/** @param {Run} run */
function progress(run) {
  const { phase = null, rows = null, total_rows = null, bytes: size = null, steps = [] } = run.progress ?? {};
  const share = rows !== null && total_rows ? Math.min(1, roughly(rows) / roughly(total_rows)) : null;
  const amounts = [
    rows !== null && `${count(rows)}${total_rows ? ` of ${count(total_rows)}` : ''} rows`,
    size && bytes(size),
    run.started_at && took(run),
  ];
  const doing = run.status === 'queued' ? 'Waiting for its turn' : words(phase ?? 'starting');
  return [
    h(
      'div',
      { class: 'progress card padded' },
      h('div', {}, h('strong', {}, doing), h('span', { class: 'muted' }, amounts.filter(Boolean).join(' · '))),
      h('progress', { 'aria-label': 'Progress', value: share }),
    ),
    steps.length > 0 && activeSteps(steps),
  ];
}

/** @param {Run} run */
function result({ result }) {
  return result && ('steps' in result ? pipeline(result) : 'differences' in result && comparison(result));
}

/** @param {Run} run */
function details(run) {
  return card(
    'This run',
    facts([
      ['Started', run.started_at && instant(run.started_at)],
      ['Took', run.ended_at && run.started_at && took(run)],
      ['Asked for by', run.requested_by],
      ['Server', code(run.server)],
      [
        'Parameters',
        code(
          Object.entries(run.parameters ?? {})
            .map(([name, value]) => `${name} = ${textOf(value)}`)
            .join(', '),
        ),
      ],
      [
        'Webhook',
        run.webhook && [
          `${words(run.webhook.status)}, ${counted(run.webhook.attempts, 'attempt')}`,
          below(run.webhook.detail),
        ],
      ],
      ['ID', code(run.id)],
    ]),
  );
}
