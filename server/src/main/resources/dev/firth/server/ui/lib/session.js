import { credentials, send } from './api.js';

const KEY = 'firth.token';

/** @type {Session | null} */
let current = null;

credentials.token = localStorage.getItem(KEY) ?? '';
addEventListener('storage', (event) => {
  if (event.key === KEY && event.newValue === null) leave();
});

export function session() {
  return current;
}

export function isAdministrator() {
  return current?.administrator === true;
}

/** Asks whose the token is. */
export async function identify() {
  /** @type {Session} */
  const next = await send('GET', 'session');
  // One user's page must not be left standing for another.
  if (current && (current.user !== next.user || current.administrator !== next.administrator)) {
    sessionStorage.clear();
    location.reload();
    await new Promise(() => {});
  }
  current = next;
}

/** @param {string} user @param {string} secret */
export async function signIn(user, secret) {
  /** @type {{ access_token: string }} */
  const reply = await send('POST', 'session', { user, secret });
  credentials.token = reply.access_token;
  localStorage.setItem(KEY, reply.access_token);
  await identify();
}

export async function signOut() {
  // The token is forgotten here even if the server cannot be told.
  await send('DELETE', 'session', undefined, AbortSignal.timeout(5000)).catch(() => {});
  localStorage.removeItem(KEY);
  history.replaceState(null, '', location.pathname);
  leave();
}

function leave() {
  sessionStorage.clear();
  location.reload();
}
