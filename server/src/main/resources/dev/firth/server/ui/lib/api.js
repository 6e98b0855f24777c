import { isObject, parse } from './json.js';

/** A refusal or a failure. The status is 0 where the server did not answer. */
export class Failure extends Error {
  /** @param {number} status @param {Problem} problem @param {unknown} [reply] */
  constructor(status, problem, reply) {
    super(problem.message);
    this.status = status;
    this.problem = problem;
    this.reply = reply;
  }

  /** @param {unknown} thrown */
  static of(thrown) {
    if (thrown instanceof Failure) return thrown;
    reportError(thrown);
    return new Failure(500, { message: `The dashboard hit a bug: ${thrown}`, hint: 'Reload the page' });
  }
}

/** Set by the session. `renew` settles once there is a new token. */
export const credentials = { token: '', renew: async () => {} };

/**
 * One request. If the session has ended it waits for a sign-in, and is then sent again.
 *
 * @template T
 * @param {string} method
 * @param {string} path after `/api/`
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function call(method, path, body, signal) {
  for (;;) {
    const token = credentials.token;
    try {
      return await send(method, path, body, signal);
    } catch (thrown) {
      if (!(thrown instanceof Failure) || thrown.status !== 401) throw thrown;
      if (token === credentials.token) await credentials.renew();
    }
  }
}

/**
 * @template T
 * @param {string} method @param {string} path @param {unknown} [body] @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function send(method, path, body, signal) {
  const headers = new Headers();
  if (credentials.token) headers.set('Authorization', `Bearer ${credentials.token}`);
  if (body !== undefined) headers.set('Content-Type', 'application/json');
  let response;
  let text;
  try {
    response = await fetch(`api/${path}`, { method, headers, signal, cache: 'no-store', body: JSON.stringify(body) });
    text = await response.text();
  } catch {
    throw new Failure(0, {
      message: 'The server does not answer',
      hint: `Check that firth serve is running${method === 'GET' ? '' : ', and whether the request took effect'}`,
    });
  }
  const reply = text && response.headers.get('Content-Type')?.includes('json') ? parse(text) : null;
  if (response.ok) return /** @type {T} */ (reply);
  const problem = isObject(reply) && isObject(reply.error) ? /** @type {unknown} */ (reply.error) : null;
  const otherwise = { message: `The server answered ${response.status}`, hint: 'Check any proxy in front of it' };
  throw new Failure(response.status, /** @type {Problem | null} */ (problem) ?? otherwise, reply);
}

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** @template T @param {string} path @param {Query} [query] @returns {Promise<T>} */
export function get(path, query = {}) {
  return call('GET', path + queryText(query), undefined, AbortSignal.timeout(60_000));
}

/** Every page of a list. @template T @param {string} path @param {Query} [query] @returns {Promise<T[]>} */
export async function getAll(path, query = {}) {
  const items = [];
  /** @type {string | null} */
  let token = null;
  do {
    /** @type {List<T>} */
    const page = await get(path, { ...query, limit: 1000, page_token: token });
    items.push(...page.items);
    token = page.next_page_token;
  } while (token);
  return items;
}

/** @param {string[]} segments */
export function path(...segments) {
  return segments.map(encodeURIComponent).join('/');
}

/** Leaves out what is empty. @param {Query} query */
export function queryText(query) {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value ? [`${name}=${encodeURIComponent(value)}`] : [],
  );
  return pairs.length ? `?${pairs.join('&')}` : '';
}
