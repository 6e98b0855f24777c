import { h } from '../lib/dom.js';
import { count, UNKNOWN } from '../lib/format.js';
import { at, isObject } from '../lib/json.js';
import { below, grid } from '../parts/grid.js';
import { card, facts } from '../parts/layout.js';
import { badge, RUN_STATUSES } from '../parts/status.js';

/** @param {Progress['steps']} steps */
export function activeSteps(steps) {
  return card(
    'Steps',
    grid(
      'Steps',
      [
        ['Step', (step) => h('span', { class: 'name' }, step.name), 'wide'],
        ['Status', (step) => badge(step.status)],
        ['Rows', (step) => count(step.rows), 'number'],
      ],
      steps,
      (step) => step.name,
    ),
  );
}

/** @param {PipelineResult} report */
export function pipeline(report) {
  return [
    facts(
      [
        ['Rows read', count(report.rows_read)],
        ['Rows written', count(report.rows_written)],
        ['Rows rejected', count(report.rows_rejected)],
      ],
      'figures',
    ),
    card(
      'Steps',
      grid(
        'Steps',
        [
          ['Step', story, 'wide'],
          ['Status', (step) => badge(statusOf(step))],
          ['Attempts', (step) => step.attempts || UNKNOWN, 'number'],
        ],
        report.steps,
        (step) => step.name,
      ),
    ),
  ];
}

/** A comparison's own verdict says more than "failed", and outranks "succeeded". @param {Step} step */
function statusOf(step) {
  const verdicts = [step.error?.code?.toLowerCase(), at(step.output, 'status')];
  return (
    RUN_STATUSES.find((status) => /^(fail_|reduced_|not_)/.test(status) && verdicts.includes(status)) ?? step.status
  );
}

/** @param {Step} step */
function story({ name, error, warnings, output }) {
  return [
    h('span', { class: 'name' }, name),
    error && [h('div', { class: 'cause' }, error.message), below(error.hint)],
    warnings.map((text) => below(`Warning: ${text}`)),
    isObject(output) && h('details', {}, h('summary', {}, 'Output'), h('pre', {}, JSON.stringify(output, null, 2))),
  ];
}
