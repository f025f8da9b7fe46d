/** The lines that the gate's findings point at. */

import type { Expectation } from '../../result/expectation.ts';
import { type Difference, type FileLine, isOption } from '../../result/gate.ts';
import type { Result } from '../../result/simulation.ts';
import { type Entry, entriesAt, listsIn } from '../../scenario/outline.ts';
import { type Path, valueAt } from '../../scenario/path.ts';
import type { Settings } from '../../scenario/schema/settings.ts';
import type { Source } from '../../scenario/source.ts';
import { capacityEntries } from '../../scenario/tenant.ts';

/** A value from the command line belongs to the scenario as a whole. */
export function placeOf(source: Source, path: Path): FileLine {
  const { file, line } = source.locate(path, true);
  return isOption(file) ? { file: source.file } : { file, line };
}

/** Follows `job/activity/activity` as far down as the scenario spells it out. */
function pathTo(item: string, entries: Entry[]): Path | undefined {
  const entry = entries.find(({ name }) => name === item) ?? entries.find(({ name }) => item.startsWith(`${name}/`));
  return entry && (pathTo(item.slice(entry.name.length + 1), listsIn(entry).flat()) ?? entry.path);
}

/** An item's definition, or without one the capacity's. */
function placeOfItem(source: Source, item = ''): FileLine {
  const jobs = entriesAt(valueAt(source.data, ['jobs']), ['jobs']);
  return placeOf(source, pathTo(item, jobs) ?? capacityEntries(source.data)[0]!.path);
}

/** The line of `expect`. The verdict is expected without one, and then points at what spoilt it. */
export function placeOfExpectation(
  source: Source,
  { expect }: Settings,
  { key, item }: Expectation,
  result: Result,
): FileLine {
  const written = item && (expect.jobs.get(item)?.patterns?.[key] ?? item);
  const path = written ? ['expect', 'jobs', written, key] : ['expect', key];
  if (valueAt(source.data, path) !== undefined) return placeOf(source, path);
  return placeOfItem(source, item ?? result.reasons[0]?.path ?? result.capacity.stages[0]?.causes[0]?.job);
}

export function placeOfChange(source: Source, { item, capacity, measure, causes }: Difference): FileLine {
  if (measure === 'notSimulated') return placeOf(source, ['notSimulated']);
  const cause = measure === 'monthlyCost' ? undefined : causes?.find(({ why }) => why !== 'largest');
  if (capacity !== undefined && !cause) return placeOf(source, ['capacities', capacity]);
  return placeOfItem(source, item ?? cause?.item);
}
