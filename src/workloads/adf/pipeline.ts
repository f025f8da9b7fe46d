/** A pipeline that runs in Azure Data Factory or Synapse. It costs money and no CU. */

import type { Check } from '../../scenario/consistency.ts';
import { descendants, type Entry, entriesAt } from '../../scenario/outline.ts';
import type { Settings } from '../../scenario/schema/settings.ts';
import { type ActivitiesSchema, CONTAINERS, ownActivities } from '../pipeline/activities.ts';
import { pipeline } from '../pipeline/pipeline.ts';
import { workload } from '../workload.ts';
import { chargeRun } from './runtime.ts';

const ADF_TYPES: Record<string, string> = { copy: 'adf-copy', activity: 'adf-activity' };
const CONTROLS = [...CONTAINERS, 'wait', 'fail', 'invoke'];

/** Whether a scenario is a factory's pipelines, with nothing in them or beside them that concerns Fabric. */
export function runsOnlyInAdf({
  jobs,
  capacities,
}: Pick<Settings, 'capacities'> & { jobs: { type: string }[] }): boolean {
  if (capacities.length > 1 || capacities[0]!.changes.length > 0) return false;
  const isAdf = (type: unknown): boolean => String(type).startsWith('adf-') || CONTROLS.includes(type as string);
  const inner = (): Entry[] => entriesAt(jobs, []).flatMap(descendants);
  return jobs.every(({ type }) => type === 'adf-pipeline') && inner().every(({ data }) => isAdf(data.type));
}

const check: Check = (entry, complain) => {
  for (const { data, path } of ownActivities(entry)) {
    const [type, at] = [String(data.type), path.slice(entry.path.length)];
    if (Object.hasOwn(ADF_TYPES, type)) complain(`In an adf-pipeline, use the type ${ADF_TYPES[type]}.`, ...at, 'type');
    else if (CONTROLS.includes(type) && data.cuSeconds)
      complain(
        'An adf-pipeline uses no CU. Only 0 is allowed, for an activity that is not billed.',
        ...at,
        'cuSeconds',
      );
  }
};

export function adfPipeline(activities: ActivitiesSchema) {
  const { keys, compile } = pipeline(activities);
  const { cuSeconds: _, ...own } = keys;
  return workload({
    role: 'work',
    keys: own,
    check,
    compile(holder, context, place) {
      const draft = compile({ ...holder, cuSeconds: undefined }, context, place);
      if (place.depth > 0) return draft;
      const firing = chargeRun(draft.node, undefined, context);
      return { ...draft, workings: () => [...draft.workings(), firing] };
    },
  });
}
