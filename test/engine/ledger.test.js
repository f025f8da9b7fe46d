import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger } from '../../src/engine/capacity/ledger.ts';

const booking = fc.record({
  at: fc.oneof(fc.nat(200), fc.nat(6000)),
  amount: fc.double({ min: 0.01, max: 1e6, noNaN: true }),
  width: fc.oneof(fc.constantFrom(1, 10, 20, 21, 120, 121, 2880), fc.integer({ min: 1, max: 2880 })),
});

test('the running sums equal a ledger that keeps every timepoint', async () => {
  const property = fc.property(
    fc.array(booking, { maxLength: 25 }),
    fc.constantFrom(60, 480, 1920),
    (bookings, budget) => {
      const ledger = new Ledger();
      const naive = new Float64Array(12_000);
      const ahead = (k, length) => naive.subarray(k, k + length).reduce((sum, value) => sum + value, 0);
      const byTimepoint = Map.groupBy(bookings, ({ at }) => at);
      let [carry, worst] = [0, 0];
      for (let k = 0; k < 9000; k++) {
        ledger.turn(budget);
        const { smoothed, short, medium, all } = ledger.booked;
        const gaps = [ledger.carry - carry, smoothed - naive[k], short - ahead(k, 20), medium - ahead(k, 120)];
        if (k % 97 === 0) gaps.push(all - ahead(k, 2880));
        worst = Math.max(worst, ...gaps.map(Math.abs));
        for (const { amount, width } of byTimepoint.get(k) ?? []) {
          ledger.book(amount, width, width < 129);
          for (let step = 1; step <= width; step++) naive[k + step] += amount / width;
        }
        carry = Math.max(0, carry + naive[k] - budget);
      }
      expect(worst).toBeLessThan(1e-3);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test.for([5, 99, 100, 2000, 2879, 2880, 2881, 9000])(
  'passing %i timepoints is the same as turning them',
  (timepoints) => {
    const [passed, turned] = [new Ledger(), new Ledger()];
    const readings = ({ timepoint, isEmpty, booked }) => [timepoint, Number(isEmpty), ...Object.values(booked)];
    for (const ledger of [passed, turned]) {
      ledger.book(2880, 2880, false);
      ledger.book(256, 128, true);
      ledger.book(40, 10, true);
      ledger.turn(60);
      if (ledger === passed) ledger.pass(timepoints, 60);
      else for (let k = 0; k < timepoints; k++) ledger.turn(60);
    }
    expect(readings(passed)).toEqual(readings(turned));
    // Nothing is left in the rings to come round again.
    for (const ledger of [passed, turned]) {
      for (let k = 0; k < 4000; k++) {
        ledger.book(10, 10, true);
        ledger.turn(60);
      }
    }
    expect(readings(passed)).toEqual(readings(turned));
  },
);
