import { Failure } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { instant } from '../lib/format.js';
import { patch } from '../lib/patch.js';
import { failed, notice } from './states.js';

/** @import { Child } from '../lib/dom.js' */

const PAUSE = 3000;

/**
 * A part of a page that keeps itself up to date, except while the tab is hidden. While the server fails, the last
 * answer stays, marked as stale.
 *
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} load
 * @param {(data: T) => Child} render
 * @param {(data: T) => number} [pause] milliseconds until the next load
 */
export function live(signal, load, render, pause = () => PAUSE) {
  const element = h('div', { class: 'stack' }, h('p', { class: 'loading', role: 'status' }, 'Loading…'));
  /** @type {{ data: T, time: string } | null} */
  let last = null;
  let timer = 0;
  let turns = 0;

  async function refresh() {
    clearTimeout(timer);
    if (signal.aborted) return;
    const turn = ++turns;
    const outcome = await load().then((data) => ({ data, time: new Date().toISOString() }), Failure.of);
    if (turn !== turns || signal.aborted) return;
    if (!(outcome instanceof Failure)) {
      last = outcome;
      patch(element, render(outcome.data));
    } else if (last && (outcome.status === 0 || outcome.status >= 500)) {
      patch(element, [stale(outcome, last.time), render(last.data)]);
    } else {
      last = null;
      patch(element, failed(outcome, refresh));
    }
    element.dispatchEvent(new Event('loaded', { bubbles: true }));
    timer = setTimeout(refreshIfSeen, last && outcome === last ? pause(last.data) : PAUSE);
  }

  function refreshIfSeen() {
    if (!document.hidden) refresh();
  }

  document.addEventListener('visibilitychange', refreshIfSeen, { signal });
  refresh();
  return { element, refresh };
}

/** @param {Failure} failure @param {string} time */
function stale(failure, time) {
  const text = h('p', {}, 'This is how it stood at ', instant(time), '. The page keeps trying.');
  return h('div', { class: 'stale', role: 'alert' }, notice('warn', failure.message, text));
}
