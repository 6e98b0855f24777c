import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { action, closer, dialog, footer } from './actions.js';
import { below } from './grid.js';
import { notice } from './states.js';
import { badge, describe } from './status.js';

/** @type {Record<string, string>} */
const VERDICTS = { passed: 'The test passed', warning: 'The test ended with a warning', failed: 'The test failed' };

/** @param {JsonObject} request @returns {Promise<Checks>} */
export function testConnection(request) {
  return call('POST', 'checks', request);
}

/** @param {Checks} report */
export function checkList({ status, checks }) {
  const items = checks.map((check) =>
    h(
      'li',
      {},
      badge(check.status),
      h('div', {}, h('strong', {}, words(check.name)), check.detail && h('div', {}, check.detail), below(check.hint)),
    ),
  );
  return h(
    'div',
    { class: 'checks' },
    notice(describe(status).tone, VERDICTS[status] ?? words(status)),
    h('ul', {}, items),
  );
}

/** Tests what is saved. @param {string} kind @param {string} name @param {boolean} [inRow] */
export function testButton(kind, name, inRow = true) {
  const work = async () => {
    const report = await testConnection({ kind, name });
    dialog(`Test of ${name}`, (close) => [checkList(report), footer(closer('Close', close))]);
  };
  return inRow
    ? action('Test', work, { class: 'quiet', 'aria-label': `Test ${name}` })
    : action('Test Connection', work);
}
