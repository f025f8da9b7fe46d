/** Lays a scenario's `overrides` over the jobs of one folder. */

import { group, sort } from 'd3-array';
import type { Complaint } from '../../scenario/complaints.ts';
import { type Data, isMapping, type Path, valueAt } from '../../scenario/path.ts';
import { JOB } from '../../scenario/schema/job.ts';
import { quote } from '../../scenario/suggest.ts';
import { entriesByPath, NESTING_KEYS } from '../definition/outline.ts';
import { dropSuperseded, isPlaceholder } from '../definition/placeholders.ts';
import type { Imported } from './jobs.ts';
import { laidOver, type Override, withoutPatterns } from './override-patterns.ts';
import { jobsToOverride, makeWayFor, targetFinder } from './override-targets.ts';

/** Keys that cannot be overridden, since that would hide later changes to the workspace. */
const STRUCTURE = ['name', ...NESTING_KEYS];

/** A `source` keeps the keys that the override leaves out. Any other value is replaced whole. */
const merged = (key: string, old: unknown, given: unknown): unknown =>
  key === 'source' && isMapping(old) && isMapping(given) && !isPlaceholder(given) ? { ...old, ...given } : given;

/** `key` names an item of the folder, and `from` is where its values stand in the scenario. */
export interface WrittenOverride {
  key: string;
  from: Path;
}

export interface Overridden {
  jobs: Data[];
  /** Those whose schedule is still made up. */
  unscheduled: Data[];
  /** What each override was laid over, by its path among `jobs`. */
  applied: { at: Path; from: Path }[];
  complaints: Complaint[];
}

export function withOverrides(imported: Imported, overrides: WrittenOverride[], scenario: unknown): Overridden {
  const complaints: Complaint[] = [];
  const complain = (path: Path, message: string): number => complaints.push({ path, onKey: true, message });
  const places = group(overrides, ({ key }) => key);
  const valuesOf = (same: WrittenOverride[]): unknown =>
    same
      .map(({ from }) => valueAt(scenario, from))
      .reduce((lower, upper) => (isMapping(lower) && isMapping(upper) ? laidOver(lower, upper) : upper));
  const byPath = withoutPatterns(imported, Object.fromEntries([...places].map(([key, same]) => [key, valuesOf(same)])));
  const jobs = jobsToOverride(imported, Object.fromEntries([...byPath].map(([key, { values }]) => [key, values])));
  const madeUp = new Map(jobs.filter(({ cron }) => isPlaceholder(cron)).map((job) => [job, job.cron]));
  const entries = entriesByPath(jobs);
  const find = targetFinder(imported, entries);
  const applied: Overridden['applied'] = [];
  // An activity's override comes after that of its notebook, and a name after a wildcard, and so wins.
  const rank = ([key, { keys }]: [string, Override]): number =>
    2 * Number(keys.includes(key)) + Number(key.includes('/'));
  for (const [key, { values, keys }] of sort(byPath, rank)) {
    const targets = find(key);
    const written = keys.flatMap((each) => places.get(each)!);
    const { from } = written.at(-1)!;
    if (!isMapping(values)) complain(from, 'Expected a mapping of keys here, such as { duration: 5m }.');
    else if (typeof targets === 'string') {
      if (keys.includes(key)) complain(from, targets);
    } else {
      const job = targets.find(({ path }) => path.length === 2);
      for (const [name, value] of Object.entries(job ? makeWayFor(values, job.data) : values)) {
        const message = `${quote(name)} comes from the workspace. Override one activity or query by its path.`;
        // A notebook can be both a job and an activity. Its schedule belongs to the job alone.
        const takers = job && name in JOB ? [job] : targets;
        if (STRUCTURE.includes(name) || name === '__proto__') complain([...from, name], message);
        else if (name === 'sessionTag' && value === null) for (const { data } of takers) delete data.sessionTag;
        else for (const { data } of takers) data[name] = merged(name, data[name], value);
      }
      for (const { path } of targets) applied.push(...written.map(({ from }) => ({ at: path.slice(1), from })));
    }
  }
  for (const { data } of entries.values()) dropSuperseded(data);
  const unscheduled = jobs.filter((job) => madeUp.has(job) && job.cron === madeUp.get(job));
  return { jobs, unscheduled, applied, complaints };
}
