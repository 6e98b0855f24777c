import { h } from './dom.js';
import { roughly, textOf } from './json.js';

export const UNKNOWN = '–';

/** With every digit. @param {Numeric | null | undefined} value */
export function count(value) {
  if (value === null || value === undefined) return UNKNOWN;
  const text = textOf(value);
  return /^-?\d+$/.test(text) ? BigInt(text).toLocaleString('en-US') : text;
}

/** @param {Numeric} value @param {string} noun */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** @param {Numeric | null} value */
export function bytes(value) {
  if (value === null) return UNKNOWN;
  const size = roughly(value);
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, size)) / 3));
  return `${(size / 1000 ** power).toFixed(power ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB', 'PB'][power]}`;
}

/** @param {Numeric | null} value in seconds */
export function duration(value) {
  if (value === null) return UNKNOWN;
  const exact = Math.max(0, roughly(value));
  if (exact > 0 && exact < 0.9995) return `${Math.round(exact * 1000)} ms`;
  if (exact < 10) return `${Number(exact.toFixed(1))} s`;
  const seconds = Math.round(exact);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return twoUnits(seconds, 60, 'min', 's');
  if (seconds < 86400) return twoUnits(Math.floor(seconds / 60), 60, 'h', 'min');
  return twoUnits(Math.floor(seconds / 3600), 24, 'd', 'h');
}

/** @param {number} amount @param {number} ratio @param {string} large @param {string} small */
function twoUnits(amount, ratio, large, small) {
  return `${Math.floor(amount / ratio)} ${large}${amount % ratio ? ` ${amount % ratio} ${small}` : ''}`;
}

/** @param {string | null} time */
export function instant(time) {
  return time ? h('time', { datetime: time }, `${time.slice(0, 19).replace('T', ' ')} UTC`) : UNKNOWN;
}

/** Such as "3 min ago" or "in 2 h". @param {string | null} time */
export function relative(time) {
  if (!time) return UNKNOWN;
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const amount = duration(Math.round(Math.abs(seconds)))
    .split(' ', 2)
    .join(' ');
  const text = Math.abs(seconds) < 5 ? 'just now' : seconds > 0 ? `${amount} ago` : `in ${amount}`;
  return h('time', { datetime: time, title: time }, text);
}

/** `fail_count` as "Fail count". @param {string} code */
export function words(code) {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ');
}
