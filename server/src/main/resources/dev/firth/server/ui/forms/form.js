import { h, newId, show } from '../lib/dom.js';
import { at, isObject } from '../lib/json.js';
import { busy, footer } from '../parts/actions.js';
import { checkList, testConnection } from '../parts/checks.js';
import { problem } from '../parts/states.js';
import { CONTROLS, Mistake } from './controls.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Field } from './controls.js' */
/** @typedef {{ title: string, fields: Field[], folded?: boolean }} Section */
/**
 * @typedef {object} Form
 * @property {(Field | Section)[]} fields
 * @property {JsonObject} [initial]
 * @property {string} submit
 * @property {(values: JsonObject) => Promise<unknown>} save
 * @property {(values: JsonObject) => [kind: string, definition: JsonObject]} [test] what Test Connection tries
 * @property {Child} [cancel]
 */

/** Its controls are made once, so neither a failure nor another choice loses what was typed. @param {Form} spec */
export function form(spec) {
  /** @type {ReturnType<typeof entry>[]} */
  const entries = [];
  /** @param {Field} field */
  const add = (field) => {
    const made = entry(field, at(spec.initial, ...field.name.split('/')));
    entries.push(made);
    return made.row;
  };
  const body = spec.fields.map((part) => ('fields' in part ? section(part, part.fields.map(add)) : add(part)));
  const outcome = h('div', { class: 'outcome', role: 'status' });
  const submit = h('button', { type: 'submit', class: 'primary' }, spec.submit);
  const test = h('button', { type: 'button' }, 'Test Connection');
  const element = h(
    'form',
    { novalidate: true },
    h('div', { class: 'fields' }, body),
    outcome,
    footer(submit, spec.test && test, spec.cancel),
  );
  let edits = 0;

  function fit() {
    /** @type {Map<string, string>} */
    const chosen = new Map();
    for (const { field, row, input } of entries) {
      row.hidden = !(field.when?.((name) => chosen.get(name) ?? '') ?? true);
      if (!row.hidden && input instanceof HTMLSelectElement) chosen.set(field.name, input.value);
    }
    for (const group of element.querySelectorAll('fieldset'))
      group.hidden = !group.querySelector('.field:not([hidden])');
  }

  /** @param {HTMLElement} button @param {(values: JsonObject) => Promise<unknown>} work */
  async function attempt(button, work) {
    if (button.ariaBusy) return;
    show(outcome);
    const values = collect(entries.filter(({ row }) => !row.hidden));
    if (!values) return;
    await busy(
      button,
      () => work(values),
      (failure) => show(outcome, h('div', { role: 'alert' }, problem(failure.problem))),
    );
    if (outcome.firstChild) element.lastElementChild?.scrollIntoView({ block: 'nearest' });
  }

  element.onchange = fit;
  element.oninput = () => {
    // A verdict on other values would mislead.
    edits++;
    outcome.querySelector('.checks')?.remove();
  };
  element.onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, spec.save);
  };
  test.onclick = () =>
    attempt(test, async (values) => {
      const tested = edits;
      const [kind, definition] = spec.test?.(values) ?? [];
      const checks = await testConnection({ kind, definition });
      if (tested === edits) show(outcome, checkList(checks));
    });
  fit();
  return element;
}

/** @param {Section} part @param {HTMLElement[]} rows */
function section({ title, folded }, rows) {
  const fields = h('div', { class: 'fields' }, rows);
  return folded ? h('details', {}, h('summary', {}, title), fields) : h('fieldset', {}, h('legend', {}, title), fields);
}

/** @param {Field} field @param {Json | undefined} initial */
function entry(field, initial) {
  const id = newId();
  const attributes = {
    id,
    name: field.name,
    required: field.required,
    readonly: field.fixed,
    placeholder: field.placeholder,
    autocomplete: field.autocomplete ?? 'off',
    'aria-describedby': `${id}-mistake ${id}-hint`,
  };
  const { input, element = input, read } = CONTROLS[field.type ?? 'text'](field, attributes, initial);
  const label = h('label', { for: id, class: field.required && 'required' }, field.label);
  const mistake = h('p', { id: `${id}-mistake`, class: 'mistake' });
  const row = h(
    'div',
    { class: `field ${field.type ?? 'text'}${field.half ? ' half' : ''}` },
    field.type === 'check' ? [element, label] : [label, element],
    mistake,
    h('p', { id: `${id}-hint`, class: 'hint' }, field.hint),
  );
  /** @param {string} message */
  const mark = (message) => {
    show(mistake, message);
    input.ariaInvalid = message ? 'true' : null;
  };
  row.oninput = () => mark('');
  return { field, row, input, read, mark };
}

/** The values, or else null, with each mistake marked and the first in focus. @param {ReturnType<typeof entry>[]} entries */
function collect(entries) {
  /** @type {JsonObject} */
  const values = {};
  const wrong = entries.filter(({ field, read, mark }) => {
    try {
      const value = read();
      if (value !== undefined) put(values, field.name.split('/'), value);
      else if (field.required) throw new Mistake(`${field.label} is needed`);
      mark('');
      return false;
    } catch (thrown) {
      if (!(thrown instanceof Mistake)) throw thrown;
      mark(thrown.message);
      return true;
    }
  });
  for (const { row } of wrong) row.closest('details')?.setAttribute('open', '');
  wrong[0]?.input.focus();
  return wrong.length ? null : values;
}

/** @param {JsonObject} target @param {string[]} path @param {Json} value */
function put(target, [name = '', ...rest], value) {
  if (!rest.length) {
    target[name] = value;
    return;
  }
  const inner = group(target, name);
  target[name] = inner;
  put(inner, rest, value);
}

/** The values under a name. @param {Json | undefined} values @param {string[]} path @returns {JsonObject} */
export function group(values, ...path) {
  const inner = at(values, ...path);
  return isObject(inner) ? inner : {};
}
