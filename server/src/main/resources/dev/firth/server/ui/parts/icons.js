import { svg } from '../lib/dom.js';

const RING = 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8z';
const PATHS = {
  check: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  cross: `${RING}M5.8 5.8l4.4 4.4m0-4.4l-4.4 4.4`,
  clock: `${RING}M8 4.7V8l2.2 1.4`,
  half: `${RING}M8 2v12m0-9h5M8 8h6m-6 3h5`,
  dash: `${RING}M5.3 8h5.4`,
  info: `${RING}M8 7.5V11m0-6v.1`,
  alert: 'M8 2l6.5 11.5h-13zM8 6.5v3.2m0 1.9v.1',
  spin: 'M14 8a6 6 0 1 1-6-6',
  table: 'M2 3h12v10H2zM2 6.5h12M6.3 6.5V13',
  pulse: 'M1.5 8h3l2-5 3 10 2-5h3',
  compare: 'M2.5 5h10.5l-2.5-2.5M13.5 11H3l2.5 2.5',
  steps: 'M2 2.5h4.5V7H2zM9.5 9H14v4.5H9.5zM4.2 7v4.2h5.3',
  terminal: 'M2.5 4l4 4-4 4M8.5 12.5h5',
  folder: 'M2 3.5h4.3L8 5.5h6V13H2z',
  plug: 'M5.5 1.5v3m5-3v3m-7 0h9v2.5a4.5 4.5 0 0 1-9 0zM8 11.5v3',
  link: 'M6 10l4-4M7 4l1-1a3.5 3.5 0 0 1 5 5l-1 1M9 12l-1 1a3.5 3.5 0 0 1-5-5l1-1',
  database: 'M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0',
  person: 'M8 2a2.8 2.8 0 1 0 0 5.6A2.8 2.8 0 0 0 8 2zM2.5 14c.5-5 10.5-5 11 0',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.4 10.4L14 14',
  plus: 'M8 3v10M3 8h10',
  play: 'M4.5 2.8v10.4L13 8z',
  refresh: 'M13.5 8a5.5 5.5 0 1 1-1.8-4.1L13.5 5.5m0-3.3v3.3h-3.3',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  leave: 'M6.5 2.5h-4v11h4M6.5 8H14l-2.7-2.7M14 8l-2.7 2.7',
};

/** @typedef {keyof typeof PATHS} Icon */

/** Always beside a word, so it has no name of its own. @param {Icon} name */
export function icon(name) {
  return svg(
    'svg',
    { class: `icon icon-${name}`, viewBox: '0 0 16 16', 'aria-hidden': 'true' },
    svg('path', { d: PATHS[name] }),
  );
}
