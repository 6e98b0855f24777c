import { jobForm } from './job.js';

/** @import { View } from '../lib/router.js' */

const EXAMPLE = `steps:
  load:
    copy:
      source: conn:shop/public.orders
      sink: conn:lake/orders
      mode: upsert
      key: id
  prove:
    depends-on: load
    compare:
      left: conn:shop/public.orders
      right: conn:lake/orders`;

/** @param {View} view */
export function pipelineForm(view) {
  jobForm(view, {
    kind: 'pipeline',
    about: 'A pipeline runs copies, comparisons and SQL in the order of their dependencies.',
    sections: () => [
      {
        title: 'What it does',
        fields: [
          {
            name: 'definition',
            label: 'Definition',
            type: 'area',
            rows: 14,
            required: true,
            placeholder: EXAMPLE,
            hint: 'YAML, as for firth run.',
          },
          {
            name: 'parameters',
            label: 'Parameters',
            type: 'json',
            placeholder: '{"region": "emea"}',
            hint: 'As JSON.',
          },
        ],
      },
    ],
  });
}
