import { h } from '../lib/dom.js';
import { at, isObject, parse, textOf } from '../lib/json.js';
import { joinNames, splitNames } from '../lib/sql.js';

/** @import { Attributes, Child } from '../lib/dom.js' */
/**
 * @typedef {object} Field
 * @property {string} name its place in the form's values, with `/` between the levels
 * @property {string} label
 * @property {keyof typeof CONTROLS} [type]
 * @property {boolean} [required]
 * @property {boolean} [fixed] shown, and not to be changed
 * @property {boolean} [half] shares its line with another
 * @property {string} [hint]
 * @property {string} [placeholder]
 * @property {string} [autocomplete]
 * @property {number} [rows]
 * @property {[value: string, label: string][]} [choices] of a select, or suggestions for a text
 * @property {(chosen: Chosen) => boolean} [when]
 */
/** @typedef {(name: string) => string} Chosen what a select holds, or '' if it is hidden */
/**
 * `read` gives undefined for a control that is empty, and throws a `Mistake` for one that cannot be understood.
 *
 * @typedef {{ input: HTMLElement, element?: Child, read: () => Json | undefined }} Control
 * @typedef {(field: Field, attributes: Attributes, initial: Json | undefined) => Control} Maker
 */

export class Mistake extends Error {}

const PLAIN = { spellcheck: 'false', autocapitalize: 'off' };

/** @type {Maker} */
function text(field, attributes, initial) {
  const list = field.choices && `${attributes.id}-choices`;
  const value = initial === null || initial === undefined ? null : textOf(initial);
  const input = h('input', {
    type: field.type === 'password' ? 'password' : 'text',
    ...PLAIN,
    ...attributes,
    list,
    value,
  });
  const suggestions =
    list &&
    h(
      'datalist',
      { id: list },
      field.choices?.map(([choice]) => new Option(choice)),
    );
  return {
    input,
    element: [input, suggestions],
    read: () => (field.type === 'password' ? input.value : input.value.trim()) || undefined,
  };
}

/** @type {Maker} */
function area(field, attributes, initial) {
  const input = h(
    'textarea',
    { ...PLAIN, rows: field.rows ?? 2, wrap: 'off', ...attributes },
    typeof initial === 'string' && initial,
  );
  return { input, read: () => (input.value.trim() ? input.value : undefined) };
}

/** A control of text, whose value is another thing. @param {Maker} base @param {(initial: Json) => string} write @param {(text: string) => Json} understand @returns {Maker} */
function typed(base, write, understand) {
  return (field, attributes, initial) => {
    const control = base(field, attributes, initial === null || initial === undefined ? undefined : write(initial));
    const read = () => {
      const entered = control.read();
      return entered === undefined ? undefined : understand(textOf(entered));
    };
    return { ...control, read };
  };
}

/** @param {Json} value */
function texts(value) {
  return (Array.isArray(value) ? value : [value]).map(textOf);
}

/** @param {string} entered */
function lines(entered) {
  return entered
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

const number = typed(text, textOf, (entered) => {
  if (!/^\d+(\.\d+)?$/.test(entered)) throw new Mistake('Give a number, such as 30');
  return parse(entered.replace(/^0+(?=\d)/, ''));
});

const pairs = typed(
  area,
  (value) =>
    Object.entries(isObject(value) ? value : {})
      .map(([name, one]) => `${name.includes('=') ? `"${name}"` : name} = ${textOf(one)}`)
      .join('\n'),
  (entered) => {
    const entries = new Map();
    for (const [index, line] of lines(entered).entries()) {
      const [, quoted, bare, value] = /^(?:"(.+?)"\s*|([^=]+))=(.*)$/.exec(line) ?? [];
      const name = quoted ?? bare?.trim();
      if (!name) throw new Mistake(`Write line ${index + 1} as NAME = VALUE`);
      if (entries.has(name)) throw new Mistake(`${name} is given twice`);
      entries.set(name, value?.trim());
    }
    return Object.fromEntries(entries);
  },
);

const json = typed(
  area,
  (value) => (isObject(value) && Object.keys(value).length ? JSON.stringify(value, null, 2) : ''),
  (entered) => {
    let value;
    try {
      value = parse(entered);
    } catch (malformed) {
      throw new Mistake(`This is not JSON: ${/** @type {Error} */ (malformed).message}`);
    }
    if (!isObject(value)) throw new Mistake('Give a JSON object, in { and }');
    return value;
  },
);

/** @type {Maker} */
function select(field, attributes, initial) {
  const options = field.choices?.map(
    ([value, label]) => new Option(label, value, value === initial, value === initial),
  );
  const input = h('select', attributes, options);
  return { input, read: () => input.value || undefined };
}

/** @type {Maker} */
function check(_field, attributes, initial) {
  const input = h('input', { type: 'checkbox', ...attributes, checked: initial === true });
  return { input, read: () => input.checked };
}

/** The secret itself, or where the server finds it. @type {Maker} */
function secret(field, attributes, initial) {
  const reference = ['env', 'file'].find((kind) => at(initial, kind));
  const value = reference ? at(initial, reference) : initial;
  const input = h('input', {
    ...PLAIN,
    ...attributes,
    autocomplete: 'new-password',
    value: typeof value === 'string' && value,
  });
  const source = h(
    'select',
    { 'aria-label': `${field.label}: given as` },
    new Option('Text', ''),
    new Option('Variable', 'env', false, reference === 'env'),
    new Option('File', 'file', false, reference === 'file'),
  );
  const fit = () => {
    input.type = source.value ? 'text' : 'password';
    input.placeholder =
      { env: 'Name of a variable on the server', file: 'Path of a file on the server' }[source.value] ?? '';
  };
  source.onchange = () => {
    // A secret must not come into view, or be stored as a variable's name.
    if (input.type === 'password') input.value = '';
    fit();
  };
  fit();
  const read = () => (!input.value ? undefined : source.value ? { [source.value]: input.value.trim() } : input.value);
  return { input, element: h('div', { class: 'joined' }, source, input), read };
}

export const CONTROLS = {
  text,
  password: text,
  area,
  number,
  pairs,
  json,
  select,
  check,
  secret,
  names: typed(
    text,
    (value) => joinNames(texts(value), ','),
    (entered) => splitNames(entered, ','),
  ),
  levels: typed(
    text,
    (value) => joinNames(texts(value), '.'),
    (entered) => splitNames(entered, '.'),
  ),
  lines: typed(area, (value) => texts(value).join('\n'), lines),
};

/** For `when`. @param {string} name @param {string[]} values @returns {(chosen: Chosen) => boolean} */
export function is(name, ...values) {
  return (chosen) => values.includes(chosen(name));
}

/** Fields that are shown together. @param {(chosen: Chosen) => boolean} when @param {Field[]} fields @returns {Field[]} */
export function only(when, fields) {
  return fields.map((field) => ({ ...field, when: (chosen) => when(chosen) && (field.when?.(chosen) ?? true) }));
}

/** @param {{ name: string }[]} things @returns {[string, string][]} */
export function named(things) {
  return things.map(({ name }) => [name, name]);
}
