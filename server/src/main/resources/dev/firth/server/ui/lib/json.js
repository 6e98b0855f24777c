// JSON whose numbers keep their digits. One that a double would spell otherwise stays as its text.

export const supported = typeof JSON.rawJSON === 'function';

/** @param {string} text @returns {Json} */
export function parse(text) {
  return JSON.parse(text, keepDigits);
}

/** @param {string} _key @param {unknown} value @param {{ source?: string }} [context] */
function keepDigits(_key, value, context) {
  const source = context?.source;
  return typeof value === 'number' && source && source !== String(value) ? JSON.rawJSON(source) : value;
}

/** @param {Json | undefined} value @returns {value is JsonObject} */
export function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
}

/** Text as it is, and anything else as JSON. @param {Json | undefined} value */
export function textOf(value) {
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}

/** For sizes, durations and positions, where the nearest double will do. @param {Numeric} value */
export function roughly(value) {
  return Number(textOf(value));
}

/** @param {Json | undefined} value @param {string[]} path @returns {Json | undefined} */
export function at(value, ...path) {
  return path.reduce((inner, key) => (isObject(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), value);
}
