// Starts the dashboard: signs in, then shows the page that the URL names.

import { credentials, Failure } from './lib/api.js';
import { h, show } from './lib/dom.js';
import { supported } from './lib/json.js';
import { segments } from './lib/router.js';
import { identify, session } from './lib/session.js';
import { markPlace, shell } from './parts/shell.js';
import { requireSignIn } from './parts/sign-in.js';
import { empty, failed } from './parts/states.js';
import { route } from './routes.js';

const main = h('main', { tabindex: -1 });
/** How far each place was scrolled, for the back button. @type {Map<string, number>} */
const scrolled = new Map();
let visit = new AbortController();

async function start() {
  try {
    if (credentials.token) await identify();
  } catch (thrown) {
    const failure = Failure.of(thrown);
    if (failure.status !== 401) return show(document.body, failed(failure, start));
  }
  show(document.body);
  if (!session()) await requireSignIn();
  const known = session();
  if (!known) return;
  show(document.body, shell(known, main));
  addEventListener('hashchange', () => {
    open();
    if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
  });
  addEventListener('scroll', () => scrolled.set(location.hash, scrollY), { passive: true });
  addEventListener('keydown', searchOnSlash);
  open();
}

function open() {
  visit.abort();
  visit = new AbortController();
  // Only an entry that was visited before has a state.
  const top = history.state ? (scrolled.get(location.hash) ?? 0) : 0;
  history.replaceState('visited', '');
  const { page, name, place } = route(segments());
  const root = h('div', { class: 'page' });
  show(main, root);
  markPlace(place);
  scrollTo(0, 0);
  if (top) root.addEventListener('loaded', () => scrollTo(0, top), { once: true });
  page({ root, name, signal: visit.signal });
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  const typing = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
  if (event.key !== '/' || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const focus = () => /** @type {HTMLElement | null} */ (main.querySelector('input[type=search]'))?.focus();
  if (main.querySelector('input[type=search]')) {
    focus();
  } else if (!main.querySelector('form')) {
    addEventListener('hashchange', focus, { once: true });
    location.hash = '#/tables';
  }
}

credentials.renew = requireSignIn;
history.scrollRestoration = 'manual';
if (supported) start();
else show(document.body, empty('alert', 'This browser is too old', 'It would round large numbers. Use a current one.'));
