import { h } from '../lib/dom.js';
import { href } from '../lib/router.js';
import { signOut } from '../lib/session.js';
import { action, toasts } from './actions.js';
import { icon } from './icons.js';

/** @import { Icon } from './icons.js' */
/** @typedef {[label: string, icon: Icon][]} Places */

/** @type {Places} */
const EVERYONE = [
  ['Tables', 'table'],
  ['Runs', 'pulse'],
  ['Mappings', 'compare'],
  ['Pipelines', 'steps'],
  ['SQL', 'terminal'],
];
/** @type {Places} */
const ADMINISTRATOR = [
  ['Volumes', 'folder'],
  ['Connections', 'plug'],
  ['Links', 'link'],
  ['Databases', 'database'],
  ['Access', 'person'],
];
const THEME = 'firth.theme';

document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? 'system';

export function brand() {
  return h('div', { class: 'brand' }, h('img', { src: 'ui/icon.svg', alt: '', width: 28, height: 28 }), 'Firth');
}

/** What surrounds every page. @param {Session} session @param {HTMLElement} main */
export function shell(session, main) {
  /** @param {Event} event */
  const skip = (event) => {
    event.preventDefault();
    main.focus();
  };
  return [
    h('a', { class: 'skip', href: '#/', onclick: skip }, 'Skip to content'),
    h(
      'div',
      { class: 'shell' },
      h(
        'header',
        { class: 'side' },
        brand(),
        h(
          'nav',
          { 'aria-label': 'Main' },
          links(EVERYONE),
          session.administrator && [h('p', {}, 'Administration'), links(ADMINISTRATOR)],
        ),
        h(
          'div',
          { class: 'account' },
          h(
            'div',
            { class: 'who', title: `Firth ${session.version}` },
            h('strong', {}, session.user),
            h('span', {}, session.administrator ? 'Administrator' : session.roles.join(', ')),
          ),
          themes(),
          action([icon('leave'), 'Sign out'], signOut),
        ),
      ),
      main,
    ),
    toasts,
  ];
}

/** @param {string} place */
export function markPlace(place) {
  for (const link of document.querySelectorAll('.side nav a')) {
    link.ariaCurrent = link.getAttribute('href') === href([place]) ? 'page' : null;
  }
}

/** @param {Places} places */
function links(places) {
  return places.map(([label, symbol]) => h('a', { href: href([label.toLowerCase()]) }, icon(symbol), label));
}

function themes() {
  const root = document.documentElement;
  const select = h(
    'select',
    { 'aria-label': 'Theme' },
    ['System', 'Light', 'Dark'].map(
      (label) => new Option(label, label.toLowerCase(), false, label.toLowerCase() === root.dataset.theme),
    ),
  );
  select.onchange = () => {
    root.dataset.theme = select.value;
    localStorage.setItem(THEME, select.value);
  };
  return select;
}
