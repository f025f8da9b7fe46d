import { expect, test } from 'vitest';
import { ARRIVE, Clock, FINISH, timer } from '../../src/engine/kernel/clock.ts';

test('tied events come as they were set, but after any of a lower rank that one of them sets', () => {
  const [clock, seen] = [new Clock(0), []];
  const note = (name) => timer(() => seen.push(name));
  const first = () => {
    seen.push('a');
    clock.set(note('f'), clock.now, ARRIVE);
    clock.set(note('urgent'), clock.now, FINISH);
  };
  for (const each of [timer(first), ...[...'bcde'].map(note)]) clock.set(each, 100_000, ARRIVE);
  clock.runUntil(100_001);
  expect(seen).toEqual(['a', 'urgent', ...'bcdef']);
});
