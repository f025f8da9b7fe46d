import { remembered } from '../../base/once.ts';
import type { Reason } from '../../base/reasons.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import type { Data } from '../../scenario/path.ts';
import { duration, optional, positive, required, whole } from '../../scenario/schema/fields.ts';
import { MEASURED } from '../../scenario/schema/shared.ts';
import { container } from '../container.ts';
import type { Workload } from '../workload.ts';
import { type ActivitiesSchema, activityGraph, ownActivities } from './activities.ts';

const keysOfPipeline = (activities: ActivitiesSchema) => ({
  ...MEASURED,
  activities: required(activities, 'Its activities. Those without `after` start together.'),
  concurrency: optional(positive(whole), 'Runs at once. Up to 100 more wait.'),
  overhead: optional(duration, 'Unbilled time in which no activity works, as Fabric starts each and sees it end.'),
});

const whyTooLarge = remembered((holder: Data): Reason | undefined => {
  const [activities, most] = [ownActivities({ name: '', data: holder, path: [] }).length, FABRIC_LIMITS.activities];
  return activities > most ? { code: 'too-many-activities', outcome: 'failed', activities, most } : undefined;
});

export const pipeline = (activities: ActivitiesSchema): Workload<ReturnType<typeof keysOfPipeline>> => ({
  role: 'work',
  keys: keysOfPipeline(activities),
  compile(holder, context, around) {
    const place = { ...around, isInAdf: holder.type === 'adf-pipeline' };
    const { concurrency: runs = 0 } = holder;
    const wait = { code: 'pipeline-concurrency', pipeline: place.label, runs } as const;
    const claim = runs
      ? { resource: context.slots(wait, [place.item], place, () => runs, FABRIC_LIMITS.queuedPipelineRuns), units: 1 }
      : undefined;
    const tooLarge = whyTooLarge(holder);
    const base = context.node(place, { meter: 'orchestration', claim, cannotRun: tooLarge && (() => tooLarge) });
    base.overheadMs = holder.overhead ?? 0;
    return container(holder, activityGraph(holder.activities, ['activities'], base, context, place), context, place);
  },
});
