/** Reads what each item does in one run, and which items run which. */
import { basename } from 'node:path';
import type { ImportNote } from '../../result/workspace-import.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { acyclicLinks } from '../definition/acyclic-links.ts';
import { namer, safeName } from '../definition/names.ts';
import { everyActivity } from '../definition/outline.ts';
import { unknownRun } from '../definition/placeholders.ts';
import {
  type AddNote,
  DEFINITION_LIMITS,
  isBlankId,
  listAt,
  notesAt,
  orStandIn,
  textAt,
  wordAt,
} from '../definition/read.ts';
import { pipelineJob } from '../pipeline/activities.ts';
import type { CalledItem, ItemReference, PipelineContext, ReadActivity } from '../pipeline/context.ts';
import { copyJob } from './copy-job.ts';
import { poolFor } from './environments.ts';
import { runTypeOf } from './item-types.ts';
import { type ItemCatalog, nearest, type WorkspaceItem } from './items.ts';
import { METERED_ITEMS, meteredJob } from './metered.ts';
import { notebook } from './notebooks.ts';

const GATEWAY = 'Data gateway';

export class WorkReader {
  readonly notes: ImportNote[] = [];
  readonly notSimulated: { name: string; type: string }[] = [];
  /** The item behind each job, and behind each activity that is a copy of its notebook, by path. */
  readonly origins = new Map<string, WorkspaceItem>();
  /** The names of the items that run each item. The set is empty if only a deactivated activity would. */
  readonly callers = new Map<WorkspaceItem, Set<string>>();
  /** Jobs that are no item of their own. */
  readonly extraJobs: Data[] = [];
  readonly name = namer();
  /** A pipeline has nothing here while it is being read. */
  private readonly work = new Map<WorkspaceItem, Data | undefined>();
  private readonly libraries = new Map<WorkspaceItem, unknown[]>();
  private readonly longestChains = new Map<WorkspaceItem, number>();
  private readonly jobsWithLoops = new Set<unknown>();
  private readonly link = acyclicLinks<WorkspaceItem>();

  constructor(
    private readonly catalog: ItemCatalog,
    private readonly readActivity?: ReadActivity,
  ) {}

  notesAt(path: string): AddNote {
    return notesAt(this, path);
  }

  listAsNotSimulated(name: string, type: string, jobType: string): void {
    this.notSimulated.push({ name, type: safeName(type) });
    this.notesAt(name)('not-simulated', `To count this ${type}, add a job of type ${jobType}.`);
  }

  /** Reads the items. A recursion is cut at the call back to the pipeline that comes first. */
  async readAll(items: WorkspaceItem[]): Promise<Map<WorkspaceItem, Data>> {
    for (const item of items) if (item.type !== 'DataPipeline') this.work.set(item, await this.read(item));
    return new Map(items.map((item) => [item, this.workOf(item, 0)!]));
  }

  private callersOf(item: WorkspaceItem): Set<string> {
    return this.callers.getOrInsertComputed(item, () => new Set());
  }

  private async read(item: WorkspaceItem): Promise<Data> {
    const note = this.notesAt(item.name);
    const orUnknown = (type: string, read: () => Data): Data => orStandIn(read, note, unknownRun(type));
    if (item.type === 'Dataflow') return this.dataflow(item, note);
    if (item.type === 'CopyJob') return orUnknown('copy-job', () => copyJob(item.json('copyjob-content.json'), note));
    if (item.type === 'SparkJobDefinition')
      return orUnknown('spark-job', () => {
        const environmentId = textAt(item.json('sparkjobdefinitionv1.json'), 'environmentArtifactId');
        return unknownRun('spark-job', { pool: poolFor(environmentId, item, this.catalog, note) });
      });
    if (item.type === 'DataBuildToolJob') return unknownRun('dbt');
    if (METERED_ITEMS.has(item.type)) return meteredJob(item, note);
    const variables = (): unknown[] => listAt(item.json('variables.json'), 'variables');
    if (item.type === 'VariableLibrary') this.libraries.set(item, orStandIn(variables, note, []));
    if (item.type !== 'Notebook') return unknownRun(runTypeOf(item.type));
    const { job, children } = notebook(item, this.catalog, note);
    for (const child of children) if (this.link(item, child)) this.callersOf(child).add(item.name);
    return job;
  }

  /** Only a pipeline can run a mapping data flow transform, so one that has queries beside it is no part of a refresh. */
  private async dataflow(item: WorkspaceItem, note: AddNote): Promise<Data> {
    const { dataflowJob } = await import('../power-query/dataflow.ts');
    const transforms = [...item.files].flatMap(([part, file]) =>
      part.endsWith('.mdf') ? basename(file).slice(0, -4) : [],
    );
    const read = () => ({
      text: item.text('mashup.pq', DEFINITION_LIMITS.mashupBytes),
      metadata: item.json('querymetadata.json'),
      hasTransforms: transforms.length > 0,
    });
    const definition = orStandIn(read, note, undefined);
    const job = definition ? await dataflowJob(definition, note) : unknownRun('dataflow');
    // The definition does not say which kind it is, and only a VNet gateway uses CU.
    const usesGateway = !isBlankId(textAt(definition?.metadata, 'gatewayObjectId'));
    if (usesGateway && !this.notSimulated.some(({ name }) => name === GATEWAY))
      this.listAsNotSimulated(GATEWAY, 'Gateway', 'vnet-gateway, unless it is on premises');
    for (const name of transforms.slice(job.type === 'mapping-dataflow' ? 1 : 0))
      this.listAsNotSimulated(safeName(`${item.name}/${name}`), 'MappingDataFlow', 'mapping-dataflow');
    return job;
  }

  /** Reads a pipeline when it is first needed. `depth` counts the pipelines that wait for it to be read. */
  private workOf(item: WorkspaceItem, depth: number): Data | undefined {
    if (this.work.has(item) || depth >= DEFINITION_LIMITS.invocations) return this.work.get(item);
    this.work.set(item, undefined);
    const context = this.contextOf(item, depth);
    const read = (): Data => pipelineJob(item.json('pipeline-content.json'), context);
    const work = orStandIn(read, this.notesAt(item.name), unknownRun('operation'));
    if (context.hasLoop(work.activities)) this.jobsWithLoops.add(item.name);
    return this.work.set(item, work).get(item);
  }

  /** A notebook is written out in each activity that runs it, since the session tag belongs to the activity. */
  private run(item: WorkspaceItem, caller: WorkspaceItem, path: string, depth: number): Data | undefined {
    const work = this.workOf(item, depth);
    const chain = (this.longestChains.get(item) ?? 0) + 1;
    if (!work || chain > DEFINITION_LIMITS.invocations) return undefined;
    this.longestChains.set(caller, Math.max(chain, this.longestChains.get(caller) ?? 0));
    this.callersOf(item).add(caller.name);
    if (item.type !== 'Notebook') return { type: 'invoke', job: item.name };
    this.origins.set(path, item);
    return { ...work };
  }

  private find(reference: ItemReference, pipeline: WorkspaceItem, depth: number): CalledItem | undefined {
    const { itemType, id, activityName, isElsewhere } = reference;
    const withId = this.catalog.called(id).filter(({ type }) => type === itemType);
    const withName = this.catalog.namedLike(activityName).filter((item) => item !== pipeline);
    // Copied folders share an id, which only the name then tells apart.
    const withBoth = withName.filter((item) => withId.includes(item));
    const withoutId = withName.filter((item) => !isElsewhere || item.ids.length === 0);
    const item = nearest([withBoth, withId].find((list) => list.length > 0) ?? withoutId, itemType, pipeline);
    return (
      item && {
        name: item.name,
        matchedByName: withId.length === 0,
        runFrom: (path) => this.run(item, pipeline, path, depth + 1),
        markInactiveCall: () => item !== pipeline && this.callersOf(item),
      }
    );
  }

  private contextOf(pipeline: WorkspaceItem, depth: number): PipelineContext {
    return {
      name: pipeline.name,
      file: pipeline.file,
      notesAt: (path) => this.notesAt(path),
      readActivity: this.readActivity,
      find: (reference) => this.find(reference, pipeline, depth),
      libraryValue: (libraryName, variableName) => {
        const library = this.catalog.find(libraryName, 'VariableLibrary', pipeline);
        const variable = this.libraries
          .get(library!)
          ?.find((each) => wordAt(each, 'name') === variableName.toLowerCase());
        return valueAt(variable, ['value']);
      },
      addJob: (wanted, build) => {
        const name = this.name(wanted);
        this.origins.set(name, pipeline);
        this.extraJobs.push({ name, ...build(name) });
        return name;
      },
      hasLoop: (list) =>
        everyActivity(list).some(
          ({ type, job }) => type === 'foreach' || type === 'until' || this.jobsWithLoops.has(job),
        ),
    };
  }
}
