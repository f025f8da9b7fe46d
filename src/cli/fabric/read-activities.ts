/** Reads what the activities did in some of a pipeline's runs, and in the runs that those invoked. */
import { plural } from '../../base/format.ts';
import { DAY } from '../../base/time.ts';
import {
  type ActivityRun,
  type LiveItem,
  sampleOf,
  succeeded,
  type TimeSpan,
  takeAsLong,
  Unread,
} from '../../import/fabric/history.ts';
import { activityRunOf } from '../../import/fabric/replies.ts';
import { type Asker, pathPart } from './asker.ts';
import { API_LIMITS } from './limits.ts';
import { getAll } from './protocol.ts';

function activitiesOf(asker: Asker, runId: string, { startMs, endMs }: TimeSpan): Promise<ActivityRun[] | Unread> {
  const query = {
    filters: [],
    orderBy: [{ orderBy: 'ActivityRunStart', order: 'DESC' }],
    lastUpdatedAfter: new Date(startMs - DAY).toISOString(),
    lastUpdatedBefore: new Date(endMs + DAY).toISOString(),
  };
  const path = `${asker.path}/datapipelines/pipelineruns/${pathPart(runId)}/queryactivityruns`;
  return asker.ask((api) => getAll(api, path, activityRunOf, query));
}

export async function readActivities(asker: Asker, pipeline: LiveItem, mostRuns: number): Promise<void> {
  const refused: Unread[] = [];
  await Promise.all(
    sampleOf(succeeded(pipeline.runs ?? []), mostRuns).map(async (run) => {
      const reply = await activitiesOf(asker, run.id, run);
      if (reply instanceof Unread) refused.push(reply);
      else run.activities = reply;
    }),
  );
  if (refused[0])
    pipeline.problems.push(`The activities of ${plural(refused.length, 'run')} could not be read: ${refused[0].why}`);
}

/** A pipeline that others invoke may list no runs, or do other work for each. The activities that invoked it name its runs. */
export async function followCalls(asker: Asker, items: LiveItem[], mostRuns: number): Promise<void> {
  const siblings = new Map(items.flatMap(({ runs = [] }) => runs.map(({ id }) => [id, runs])));
  async function follow(rows: ActivityRun[], depth: number): Promise<void> {
    if (depth === API_LIMITS.invocations) return;
    const calls = succeeded(rows).filter(({ childRunId }) => childRunId);
    for (const own of Map.groupBy(calls, ({ name }) => name).values()) {
      const listed = own.map(({ childRunId }) => siblings.get(childRunId)).find(Boolean) ?? [];
      if (takeAsLong(own, succeeded(listed))) continue;
      const sample = sampleOf(own, mostRuns);
      await Promise.all(
        sample.map(async (call) => {
          const reply = await activitiesOf(asker, call.childRunId, call);
          if (!(reply instanceof Unread)) call.childActivities = reply;
        }),
      );
      await follow(
        sample.flatMap((call) => call.childActivities ?? []),
        depth + 1,
      );
    }
  }
  const activitiesIn = ({ runs = [] }: LiveItem): ActivityRun[] => runs.flatMap(({ activities = [] }) => activities);
  await Promise.all(items.map((item) => follow(activitiesIn(item), 0)));
}
