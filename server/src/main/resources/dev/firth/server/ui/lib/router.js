import { path, queryText } from './api.js';

// Places are in the URL's fragment, so the server has one page to serve and every place has a link.

/** @import { Query } from './api.js' */
/**
 * @typedef {object} View
 * @property {HTMLElement} root
 * @property {AbortSignal} signal ends when the user leaves
 * @property {string} name what the route's `*` matched
 */

/** @param {string[]} segments @param {Query} [query] */
export function href(segments, query = {}) {
  return `#/${path(...segments)}${queryText(query)}`;
}

/** @param {string[]} segments @param {Query} [query] */
export function go(segments, query) {
  location.hash = href(segments, query);
}

export function segments() {
  const [place = ''] = location.hash.replace(/^#\/?/, '').split('?');
  try {
    return place.split('/').filter(Boolean).map(decodeURIComponent);
  } catch {
    return [place];
  }
}

/** @returns {Record<string, string | undefined>} */
export function query() {
  return Object.fromEntries(new URLSearchParams(location.hash.replace(/^[^?]*/, '')));
}

/**
 * Records a filter or a tab in the URL, and leaves the page standing.
 *
 * @param {Query} changes
 * @param {boolean} [replace] whether it takes the place of the history's last step
 */
export function setQuery(changes, replace = false) {
  history[replace ? 'replaceState' : 'pushState']('visited', '', href(segments(), { ...query(), ...changes }));
}

/** @param {string} text */
export function setTitle(text) {
  document.title = `${text} · Firth`;
}
