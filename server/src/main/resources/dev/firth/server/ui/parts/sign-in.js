import { form } from '../forms/form.js';
import { h } from '../lib/dom.js';
import { session, signIn } from '../lib/session.js';
import { brand } from './shell.js';

/** @type {Promise<void> | null} */
let asking = null;

/** Settles once somebody has signed in. The page stays as it is underneath, with whatever was typed into it. */
export function requireSignIn() {
  asking ??= ask().finally(() => {
    asking = null;
  });
  return asking;
}

/** @returns {Promise<void>} */
function ask() {
  return new Promise((resolve) => {
    const before = session();
    const element = h(
      'dialog',
      { class: 'sign-in', 'aria-label': 'Sign in' },
      brand(),
      h('h1', {}, before ? 'Your session has ended' : 'Sign in'),
      before && h('p', {}, 'Sign in to go on where you were.'),
      form({
        fields: [
          { name: 'user', label: 'User', required: true, autocomplete: 'username' },
          {
            name: 'secret',
            label: 'Password or token',
            type: 'password',
            required: true,
            autocomplete: 'current-password',
            hint: 'On a new server, sign in as admin with the text of the file “token” in Firth’s home.',
          },
        ],
        initial: { user: before?.user },
        submit: 'Sign in',
        async save({ user, secret }) {
          await signIn(String(user), String(secret));
          element.onclose = () => element.remove();
          element.close();
          resolve();
        },
      }),
    );
    // Escape must not uncover the page.
    element.oncancel = (event) => event.preventDefault();
    element.onclose = () => element.showModal();
    document.body.append(element);
    element.showModal();
  });
}
