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
    const isOutdated = () => turn !== turns || signal.aborted;
    let wait = PAUSE;
    try {
      const data = await load();
      if (isOutdated()) return;
      patch(element, render(data));
      last = { data, time: new Date().toISOString() };
      wait = pause(data);
    } catch (thrown) {
      if (isOutdated()) return;
      const failure = Failure.of(thrown);
      if (failure.status >= 400 && failure.status < 500) last = null;
      patch(element, last ? [stale(failure, last.time), render(last.data)] : failed(failure, refresh));
    }
    element.dispatchEvent(new Event('loaded', { bubbles: true }));
    timer = setTimeout(refreshIfSeen, wait);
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
