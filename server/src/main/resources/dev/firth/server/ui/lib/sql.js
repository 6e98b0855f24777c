import { call } from './api.js';

/** @param {string} name */
export function identifier(name) {
  return `"${name.replaceAll('"', '""')}"`;
}

/** @param {string} text */
export function literal(text) {
  return `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;
}

/** @param {string} sql @returns {Promise<SqlReply>} */
export function execute(sql) {
  return call('POST', 'statements', { sql });
}

/** Splits at a separator, except inside double quotes. @param {string} text @param {',' | '.'} separator */
export function splitNames(text, separator) {
  const parts = text.match(new RegExp(`(?:"[^"]*"|[^${separator}])+`, 'g')) ?? [];
  return parts
    .map((part) => part.trim())
    .filter(Boolean)
    .map((part) => (/^".*"$/s.test(part) ? part.slice(1, -1).replaceAll('""', '"') : part));
}

/** The reverse of `splitNames`. @param {string[]} names @param {',' | '.'} separator */
export function joinNames(names, separator) {
  return names
    .map((name) => (name.includes(separator) || /^\s|\s$|"/.test(name) ? identifier(name) : name))
    .join(separator === ',' ? ', ' : separator);
}
