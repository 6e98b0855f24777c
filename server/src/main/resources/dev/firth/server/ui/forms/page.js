import { call, Failure } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { go, href } from '../lib/router.js';
import { announce } from '../parts/actions.js';
import { header } from '../parts/layout.js';
import { failed } from '../parts/states.js';
import { form } from './form.js';

/** @import { View } from '../lib/router.js' */
/** @import { Field } from './controls.js' */
/** @import { Form } from './form.js' */

/** @type {Field} */
export const NAME = { name: 'name', label: 'Name', required: true, half: true };
/** @type {Field} */
export const COMMENT = { name: 'comment', label: 'Comment', half: true };

/**
 * @param {View} view
 * @param {{ title: string, about: string, parent: string }} heading
 * @param {() => Form | HTMLElement | Promise<Form | HTMLElement>} prepare gives the form, or what stands in its way
 */
export async function formPage(view, heading, prepare) {
  const place = heading.parent.toLowerCase();
  const top = header(heading.title, { about: heading.about, parent: [heading.parent, place] });
  const cancel = h('a', { class: 'button quiet', href: href(view.name ? [place, view.name] : [place]) }, 'Cancel');
  view.root.classList.add('narrow');
  show(view.root, top);
  try {
    const spec = await prepare();
    view.root.append(
      spec instanceof HTMLElement ? spec : h('div', { class: 'card padded' }, form({ ...spec, cancel })),
    );
  } catch (thrown) {
    view.root.append(failed(Failure.of(thrown), () => formPage(view, heading, prepare)));
  }
}

/**
 * The buttons of a form that adds one definition.
 *
 * @param {string} kind @param {(values: JsonObject) => JsonObject} definition
 * @returns {Pick<Form, 'submit' | 'save' | 'test'>}
 */
export function adding(kind, definition) {
  return {
    submit: `Add ${kind}`,
    test: (values) => [kind, definition(values)],
    async save(values) {
      /** @type {{ name: string, id?: string, warnings?: string[] }} */
      const made = await call('POST', `${kind}s`, definition(values));
      // A table's own page shows its warnings.
      announce(`Added the ${kind} ${made.name}`, made.id ? [] : made.warnings);
      go(made.id ? ['tables', made.id] : [`${kind}s`]);
    },
  };
}
