import { h, svg } from '../lib/dom.js';
import { counted, duration, instant } from '../lib/format.js';
import { roughly } from '../lib/json.js';
import { grid } from './grid.js';
import { badge } from './status.js';

const HEIGHT = 200;
const TOP = 12;
const BOTTOM = HEIGHT - 28;
const LEFT = 72;
const STEPS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, 86400];

/** Lag over time, with the same in words and as a table. @param {LagPoint[]} points @param {number} width in pixels */
export function lagChart(points, width) {
  const sorted = points.toSorted((one, other) => Date.parse(one.time) - Date.parse(other.time));
  const marks = sorted.map((point) => ({
    ...point,
    at: Date.parse(point.time),
    lag: Math.max(0, roughly(point.lag_seconds ?? 0)),
  }));
  const measured = marks.filter((mark) => mark.lag_seconds !== null);
  const highest = Math.max(0, ...marks.map((mark) => mark.lag));
  const step = STEPS.find((size) => size * 4 >= highest) ?? Math.ceil(highest / 4 / 86400) * 86400;
  const lines = Math.max(1, Math.ceil(highest / step));
  const end = marks.at(-1)?.at ?? 0;
  const span = Math.max(4000, end - (marks[0]?.at ?? 0));
  const right = width - 16;
  /** @param {number} time */
  const x = (time) => (right - ((end - time) / span) * (right - LEFT)).toFixed(1);
  /** @param {number} lag */
  const y = (lag) => (BOTTOM - (lag / (step * lines)) * (BOTTOM - TOP)).toFixed(1);

  const lagAxis = Array.from({ length: lines + 1 }, (_, line) => [
    svg('line', { class: line ? 'rule' : 'axis', x1: LEFT, x2: right, y1: y(line * step), y2: y(line * step) }),
    svg('text', { x: LEFT - 10, y: y(line * step), dy: 4, 'text-anchor': 'end' }, duration(line * step)),
  ]);
  const timeAxis = (width < 600 ? [0, 1] : [0, 0.25, 0.5, 0.75, 1]).map((part) => {
    const time = end - span * (1 - part);
    const stamp = new Date(time).toISOString().replace('T', ' ');
    const text = `${span > 43_200_000 ? stamp.slice(5, 16) : stamp.slice(11, 19)}${part === 1 ? ' UTC' : ''}`;
    const anchor = part === 0 ? 'start' : part === 1 ? 'end' : 'middle';
    return svg('text', { x: x(time), y: HEIGHT - 6, 'text-anchor': anchor }, text);
  });
  // Lag falls to nothing between two refreshes, so a line from one to the next would show what never was.
  const stems = measured.map((mark) => `M${x(mark.at)} ${BOTTOM}V${y(mark.lag)}`).join('');
  const dots = marks
    .filter((mark) => mark.failed || mark.lag_seconds !== null)
    .map((mark) => {
      const title = svg('title', {}, `${mark.time}: ${mark.failed ? 'failed' : duration(mark.lag_seconds)}`);
      return mark.failed
        ? svg('path', { class: 'miss', d: `M${x(mark.at)} ${y(mark.lag)}m-4-4l8 8m0-8l-8 8` }, title)
        : svg('circle', { cx: x(mark.at), cy: y(mark.lag), r: 3.5 }, title);
    });
  const failures = marks.filter((mark) => mark.failed).length;
  const summary = [
    counted(measured.length, 'measurement'),
    measured.length && `latest ${duration(measured.at(-1)?.lag ?? null)}, highest ${duration(highest)}`,
    failures && `${failures} failed (×)`,
  ]
    .filter(Boolean)
    .join(', ');

  return h(
    'figure',
    { class: 'chart' },
    svg(
      'svg',
      { viewBox: `0 0 ${width} ${HEIGHT}`, role: 'img', 'aria-label': `Lag over time: ${summary}` },
      lagAxis,
      timeAxis,
      svg('path', { class: 'stems', d: stems }),
      dots,
    ),
    h(
      'details',
      {},
      h('summary', {}, summary),
      grid(
        'Lag over time',
        [
          ['Time', (point) => instant(point.time)],
          ['Lag', (point) => duration(point.lag_seconds), 'number'],
          ['Failure', (point) => point.failed && badge('failed')],
        ],
        sorted.toReversed(),
        (point) => point.time,
      ),
    ),
  );
}
