/** Every type of job and activity. */

import * as z from 'zod/mini';
import { FABRIC_LIMITS } from '../fabric/limits.ts';
import type { TypeNames } from '../scenario/issues.ts';
import { annotate, atMost, type Fields, mapping, type Schema, type Shape } from '../scenario/schema/fields.ts';
import { ACTIVITY, type AnyActivity, COMMON, type Definition, JOB } from '../scenario/schema/job.ts';
import { adfActivity } from './adf/activity.ts';
import { adfCopy } from './adf/copy.ts';
import { adfDataflow } from './adf/dataflow.ts';
import { adfPipeline } from './adf/pipeline.ts';
import { alwaysOn, eventhouse, eventstream, sqlDatabase } from './always-on.ts';
import type { Context, Place } from './context.ts';
import { copyActivity, copyJob } from './data/copy.ts';
import { dataflow, dataflowGen1 } from './data/dataflow.ts';
import { mappingDataflow } from './data/mapping-dataflow.ts';
import { limitTime } from './figures.ts';
import { passThroughGateway } from './metered/gateway.ts';
import { METERED } from './metered/table.ts';
import { operation } from './operation.ts';
import type { Draft, Measurable, Part } from './part.ts';
import { ifActivity, switchActivity } from './pipeline/branch.ts';
import { invoke } from './pipeline/invoke.ts';
import { forEach, until } from './pipeline/loop.ts';
import { pipeline } from './pipeline/pipeline.ts';
import { failActivity, smallActivity, waitActivity } from './pipeline/small-activities.ts';
import { replay } from './replay.ts';
import { reports } from './reports.ts';
import { retryOf } from './retries.ts';
import { semanticModel } from './semantic-model.ts';
import { notebook, sparkJob } from './spark/notebook.ts';
import { pythonNotebook } from './spark/python-notebook.ts';
import { warehouse } from './warehouse.ts';
import type { Workload, Written } from './workload.ts';

const activities: Schema<AnyActivity[]> = atMost(
  z.lazy((): Schema<AnyActivity> => anyOf('activity', ACTIVITY)),
  FABRIC_LIMITS.activities,
  "activities, which is Fabric's limit",
);

export const WORKLOADS = {
  notebook,
  'spark-job': sparkJob,
  'python-notebook': pythonNotebook,
  dataflow,
  'dataflow-gen1': dataflowGen1,
  copy: copyActivity,
  'copy-job': copyJob,
  'mapping-dataflow': mappingDataflow,
  'adf-dataflow': adfDataflow,
  'adf-copy': adfCopy,
  'adf-pipeline': adfPipeline(activities),
  operation,
  'semantic-model': semanticModel,
  warehouse,
  pipeline: pipeline(activities),
  replay,
  reports,
  'always-on': alwaysOn,
  eventhouse,
  eventstream,
  'sql-database': sqlDatabase,
  ...METERED,
  foreach: forEach(activities),
  until: until(activities),
  if: ifActivity(activities),
  switch: switchActivity(activities),
  invoke,
  wait: waitActivity,
  activity: smallActivity,
  'adf-activity': adfActivity,
  fail: failActivity,
};

type TypeName = keyof typeof WORKLOADS;

/** A job or an activity of one of these types, without the keys that say when it runs. */
export type DefinitionOf<T extends TypeName = TypeName> = {
  [K in T]: { type: K } & Written<(typeof WORKLOADS)[K]['keys']>;
}[T];
export type Job = DefinitionOf & Fields<typeof JOB>;

const BY_TYPE = new Map<unknown, Workload>(Object.entries(WORKLOADS));

export const workloadOf = (type: unknown): Workload | undefined => BY_TYPE.get(type);
export const isOngoingType = (type: unknown): boolean => workloadOf(type)?.role === 'load';

export const TYPE_NAMES: TypeNames = {
  job: Object.keys(WORKLOADS).filter((type) => workloadOf(type)!.role !== 'control'),
  activity: Object.keys(WORKLOADS).filter((type) => !isOngoingType(type)),
};

function anyOf<T>(id: keyof TypeNames, shared: Shape): Schema<T> {
  const options = TYPE_NAMES[id].map((type) =>
    mapping({ type: z.literal(type), ...COMMON, ...shared, ...workloadOf(type)!.keys }),
  );
  return annotate(z.discriminatedUnion('type', options as never, { error: id }) as Schema<T>, { id });
}

export const job: Schema<Job> = anyOf('job', JOB);

/** Turns a job or an activity into the work that the engine runs. */
export function compilePart(definition: Definition, context: Context, around: Place): Part {
  const { name, type, timeout } = definition;
  const place = { ...around, item: context.idOf('item', ...around.path) };
  const draft: Draft & Partial<Part> = workloadOf(type)!.compile(definition, context, place);
  if ('gateway' in definition) passThroughGateway(draft, definition.gateway as string, context, place);
  if (timeout !== undefined) limitTime(draft.node, timeout, false);
  draft.node.retry = retryOf(definition, draft.node.retry);
  const stated = draft.stated ?? (definition as Measurable);
  return Object.assign(draft, { name, type: draft.type ?? type, stated, paths: [place.path, ...(draft.paths ?? [])] });
}
