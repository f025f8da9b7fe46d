import { expect, test } from 'vitest';
import { simulate } from '../../src/index.ts';
import { compile, prepare } from '../../src/simulation/compile.ts';
import { evaluate } from '../../src/simulation/score.ts';
import { firstDay, interactive, operation } from '../builders.js';
import { validated } from '../support.js';

const surge = { sku: 'F2', surgeProtection: { reject: '50%', recover: '20%' } };
const later = interactive('later', 5000, { at: '18010s' });

// A timeline needs every timepoint, so none is passed over for it.
test.for([
  ['a debt that is paid off', 'F2', [interactive('spike', 5000), later]],
  ['usage above the SKU that is not yet a debt', 'F2', [interactive('spike', 700), operation('more', 1, { at: '1h' })]],
  ['surge protection that ends', surge, [operation('spike', 100_000)]],
  ['a steady draw', 'F2', [{ name: 'on', type: 'always-on', cu: 3, duration: '5h' }]],
  ['a steady interactive draw', 'F2', [{ name: 'on', type: 'always-on', class: 'interactive', cu: 3, duration: '1h' }]],
  ['a resize', { sku: 'F8', changes: [{ at: '7210s', resize: 'F2' }] }, [operation('spike', 300_000)]],
  [
    'a pause after the horizon',
    { sku: 'F8', changes: [{ at: '30h', pause: true }] },
    [operation('a', 9000, { at: '20h' })],
  ],
])('passing over timepoints changes nothing for %s', ([, capacity, jobs]) => {
  const scenario = validated(firstDay(capacity, jobs));
  const [passed, turned] = [undefined, () => {}].map((onTimepoint) =>
    simulate(scenario, { ranges: false, onTimepoint }),
  );
  expect(passed).toEqual(turned);
});

test('a day on which nothing happens still has its peak', () => {
  // 8,640 CU-s are 5% of an F2 for 24 hours, which end with the first timepoint of the next day.
  const scenario = validated(firstDay('F2', [operation('first', 8640)], { horizon: '3d' }));
  const { days } = evaluate(compile(prepare(scenario))).pass;
  expect(days.map(({ peakUtilizations }) => peakUtilizations)).toEqual([[0.05], [0.05], [0]]);
});
