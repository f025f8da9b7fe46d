/** What the reader has chosen, in words and as options of the command line. */

import { formatList, formatNumber, formatShift, round } from '../base/format.ts';
import { refuse } from '../base/input-error.ts';
import { MINUTE } from '../base/time.ts';
import { shifted } from '../planning/advise/shift-schedule.ts';
import type { Choices } from '../report/html/what-if.ts';
import { type Edit, jobTarget, skuEdits } from '../scenario/edit.ts';
import type { Path } from '../scenario/path.ts';
import { quote } from '../scenario/suggest.ts';
import { labelOf } from '../scenario/tenant.ts';
import { calendarOfScenario } from '../simulation/timetable.ts';
import type { Scenario } from '../workloads/scenario.ts';
import type { WhatIfModel } from './model.ts';

export interface WhatIfChange {
  text: string;
  /** Each `path=value`. */
  set: string[];
  sku?: string;
}

const setting = (path: Path, value: unknown): string => `${path.join('.')}=${value}`;

function capacityChanges(
  choice: Choices['capacities'][number],
  id: number,
  scenario: Scenario,
  model: WhatIfModel,
): WhatIfChange[] {
  const { sku, overageCuHours: limit } = choice;
  const own = scenario.capacities[id]!;
  const label = labelOf(scenario, id);
  const where = label === undefined ? '' : ` for ${label}`;
  const changes: WhatIfChange[] = [];
  if (sku !== own.sku) {
    const text = `${sku} in place of ${own.sku}${where}`;
    // `--sku` wins over any `--set`, so only another `--sku` can take its place.
    if (model.options.sku !== undefined) changes.push({ text, set: [], sku });
    else changes.push({ text, set: skuEdits(model.data, sku, own.path).map(({ path }) => setting(path, sku)) });
  }
  if (limit !== own.overage?.limitCuHours) {
    const overage = [...own.path, 'overage'];
    changes.push(
      limit === undefined
        ? { text: `No overage${where}`, set: [setting(overage, null)] }
        : {
            text: `Overage of up to ${formatNumber(limit)} CU-hours a day${where}`,
            set: [setting([...overage, 'limitCuHours'], limit)],
          },
    );
  }
  return changes;
}

const growthChange = (percent: number, { scale = 1 }: Scenario): WhatIfChange => ({
  text: `${Math.abs(percent)}% ${percent < 0 ? 'less' : 'more'} of all data, work and users`,
  set: [setting(['scale'], round(scale * (1 + percent / 100), 9))],
});

/** Tells of the jobs that wait for this one, however indirectly, since they share its fate. */
function followersText(name: string, { jobs }: Scenario): string {
  const names = new Set([name]);
  for (const each of names) for (const job of jobs) if (job.enabled && job.after.includes(each)) names.add(job.name);
  names.delete(name);
  return names.size > 0 ? `, and with it what comes after it: ${formatList([...names], 'and', 5)}` : '';
}

function jobChanges(choice: Choices['jobs'][number], scenario: Scenario, { data }: WhatIfModel): WhatIfChange[] {
  const { index, enabled, shiftMinutes } = choice;
  const job = scenario.jobs[index]!;
  const jobSetting = ({ path, value }: Edit): string => `${jobTarget(data, path)}=${value}`;
  const changes: WhatIfChange[] = [];
  if (enabled !== job.enabled)
    changes.push({
      text: `${job.name} is switched ${enabled ? 'on' : 'off'}${followersText(job.name, scenario)}`,
      set: [jobSetting({ path: ['jobs', index, 'enabled'], value: enabled })],
    });
  if (enabled && shiftMinutes !== 0) {
    const shift = formatShift(60 * shiftMinutes);
    const moves =
      shifted(index, shiftMinutes * MINUTE, scenario, calendarOfScenario(scenario), data) ??
      refuse(`The schedule of ${quote(job.name)} cannot be written for ${shift}. Try another time.`);
    changes.push({
      text: `${job.name} starts ${shift}: ${formatList(moves.map(({ from, to }) => `${to} in place of ${from}`))}`,
      set: moves.map(({ edit }) => jobSetting(edit)),
    });
  }
  return changes;
}

/** `scenario` is the one that the page was written for. */
export const changesOf = (
  { capacities, growthPct, jobs }: Choices,
  scenario: Scenario,
  model: WhatIfModel,
): WhatIfChange[] => [
  ...capacities.flatMap((choice, id) => capacityChanges(choice, id, scenario, model)),
  ...(growthPct === 0 ? [] : [growthChange(growthPct, scenario)]),
  ...jobs.flatMap((choice) => jobChanges(choice, scenario, model)),
];
