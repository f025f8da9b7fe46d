// Each group of readers takes 1,200 steps a day, so 24 of them make ten days too long to simulate whole for every idea.
import { expect, test } from 'vitest';
import { advise } from '../../src/index.ts';
import { pipeline, readers } from '../builders.js';
import { data } from '../support.js';

const copies = (name, items, when) => {
  const copy = { name: 'copy', type: 'copy', source: { connector: 'azure-sql', rows: 1000 }, duration: '20s' };
  return pipeline(name, [{ name: 'each', type: 'foreach', items, batchCount: 4, activities: [copy] }], when);
};

test('a large load gets the redesign that ends its trouble, among many ideas that do not', () => {
  // A copy is billed 360 CU-s, so 24 runs of 18 are 1.8 CU, the eight others 0.27, and an F2 has too little.
  const others = Array.from({ length: 8 }, (_, at) => copies(`other ${at}`, 8, { cron: `0 ${at} * * *` }));
  const jobs = [...others, copies('hourly', 18, { every: '1h' }), readers({ count: 24, users: 1, cuSeconds: 0.01 })];
  const scenario = data('F2', jobs, { horizon: '10d', startEmpty: true, expect: { confidence: '10%' } });
  const { before, suggestions, combination } = advise(JSON.stringify(scenario));
  expect([before.verdict, combination.after.verdict]).toEqual(['fail', 'ok']);
  const mending = suggestions.filter(({ after }) => after.verdict === 'ok');
  expect(mending.map(({ kind }) => kind).sort()).toEqual(['fewer-copies', 'interval', 'notebook']);
  expect(combination.titles).toEqual([expect.stringContaining('hourly')]);
});
