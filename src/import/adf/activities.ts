/**
 * Reads a factory's activities with Fabric's pipeline reader. Each becomes what it would be in Fabric, and holds under
 * `inAdf` the keys that make it what it is today, so that both scenarios have the same shape and the same guesses.
 */
import { ADF, FABRIC_LIMITS } from '../../fabric/limits.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { safeName } from '../definition/names.ts';
import { durationText, unknownRun } from '../definition/placeholders.ts';
import { countOf, firstMatch, listAt, mappingAt, textAt, wordAt } from '../definition/read.ts';
import type { ActivityInput, ReadActivity } from '../pipeline/context.ts';
import { settingText } from '../pipeline/settings.ts';
import { ACTIVITY_CHANGES } from './counterparts.ts';
import { type Factory, nameIn } from './factory.ts';
import { coresOf, isMemoryOptimized, type Runtime, type Runtimes } from './runtimes.ts';
import { sparkRun } from './spark.ts';

type AsFabric = Parameters<ReadActivity>[1];

/** They run on no integration runtime, and have no timeout. */
const CONTROL = /^(foreach|until|ifcondition|switch|wait|fail|filter|(set|append)variable)$/;
const SYNAPSE_COMPUTE = /^(synapsenotebook|sparkjob|sqlpoolstoredprocedure)$/;

/** A case's value can be a server, a path or a key, so only a plain word or a small number is kept as its name. */
const PLAIN_CASE = /^(?!.*\d.*\d.*\d.*\d.*\d)[\p{L}\d _-]{1,30}$/u;

export class FactoryActivities {
  /** The Spark pools that Synapse's activities need in Fabric. */
  readonly pools: Data = {};
  /** Synapse's own compute that activities use. It is billed apart from the pipelines. */
  readonly synapsePools = new Set<'Spark pools' | 'SQL pools'>();

  constructor(
    private readonly factory: Factory,
    private readonly runtimes: Runtimes,
  ) {}

  readonly read: ReadActivity = (input, asFabric) => {
    const { raw, settings, note } = input;
    const type = wordAt(raw, 'type');
    if (CONTROL.test(type)) return asFabric(type === 'switch' ? withPlainCases(input) : input);
    const change = firstMatch(ACTIVITY_CHANGES, type);
    if (change) note('no-counterpart', change);
    const timeout = valueAt(raw, ['policy', 'timeout']) ?? durationText(ADF.defaultActivityTimeoutMs);
    return { ...this.workOf(type, input, asFabric), timeout: settings.timeout(timeout) };
  };

  private workOf(type: string, input: ActivityInput, asFabric: AsFabric): Data {
    const { raw, own } = input;
    if (type === 'copy') return this.copy(input, asFabric);
    if (/^execute(wrangling)?dataflow$/.test(type)) return this.dataFlow(input, type === 'executedataflow');
    // A workspace tells the reader that a missing pipeline is not to be guessed from the activity's name.
    if (type === 'executepipeline')
      return asFabric({
        ...input,
        own: { ...own, waitOnCompletion: own.waitOnCompletion ?? false },
        raw: { ...raw, typeProperties: { ...own, workspaceId: 'factory' } },
      });
    const services = [own.dataset ? this.datasetOf(own.dataset, input).service : this.serviceOf(raw.linkedServiceName)];
    const runtime = this.runtimeOf(own.connectVia ? [own] : services);
    const inAdf = { type: 'adf-activity', kind: safeName(raw.type), runtime: pricedName(runtime) };
    if (!SYNAPSE_COMPUTE.test(type))
      return { ...asFabric({ ...input, raw: { ...raw, linkedService: { properties: services[0] } } }), inAdf };
    const isSql = type === 'sqlpoolstoredprocedure';
    this.synapsePools.add(isSql ? 'SQL pools' : 'Spark pools');
    const run = isSql ? unknownRun('warehouse') : sparkRun(type === 'synapsenotebook', own, this.factory, this.pools);
    return { ...run, inAdf };
  }

  private serviceOf(reference: unknown): Data {
    return this.factory.find('linkedService', nameIn(reference))?.properties ?? {};
  }

  /** `settings` is the dataset as Fabric writes it into an activity. */
  private datasetOf(reference: unknown, { note }: ActivityInput): { settings: Data; service: Data } {
    const dataset = this.factory.find('dataset', nameIn(reference))?.properties;
    if (!dataset && reference) note('unresolved', 'A dataset of its is not in the factory.');
    const service = this.serviceOf(dataset?.linkedServiceName);
    // Older datasets are named after their store, and hold their format.
    const format = textAt(dataset, 'typeProperties', 'format', 'type').replace('TextFormat', 'DelimitedText');
    const type = `${textAt(dataset, 'type')} ${format.replace(/Format$/, '')}`;
    return { settings: { ...dataset, type, linkedService: { properties: service } }, service };
  }

  /** Of the runtimes that these connect through, a self-hosted one runs the activity, or else one in a managed VNet. */
  private runtimeOf(connections: Data[]): Runtime | undefined {
    const all = connections.map(({ connectVia }) => this.runtimes.named(nameIn(connectVia)));
    const ofType = (type: string): Runtime | undefined => all.find((runtime) => runtime?.type === type);
    const runtime = ofType('self-hosted') ?? ofType('managed-vnet') ?? ofType('azure');
    if (runtime) this.runtimes.used.add(runtime);
    return runtime;
  }

  private copy(input: ActivityInput, asFabric: AsFabric): Data {
    const { raw, own, note } = input;
    const [from, to] = ['inputs', 'outputs'].map((key) => this.datasetOf(listAt(raw, key)[0], input));
    const setting = own.dataIntegrationUnits ?? own.cloudDataMovementUnits;
    const units = countOf(settingText(setting)) ?? 0;
    const isBelowFabric = units > 0 && units < FABRIC_LIMITS.minCopyUnits;
    if (isBelowFabric) note('no-counterpart', `Fabric copies on at least ${FABRIC_LIMITS.minCopyUnits} units.`);
    const inFabric = {
      ...own,
      source: { ...mappingAt(own, 'source'), datasetSettings: from!.settings },
      sink: { ...mappingAt(own, 'sink'), datasetSettings: to!.settings },
      dataIntegrationUnits: isBelowFabric ? FABRIC_LIMITS.minCopyUnits : setting,
    };
    const runtime = this.runtimeOf([from!.service, to!.service]);
    const fewerUnits = isBelowFabric && { maxUnits: Math.max(units, ADF.minCopyUnits) };
    return {
      ...asFabric({ ...input, own: inFabric }),
      gateway: runtime?.type === 'managed-vnet' || undefined,
      inAdf: { type: 'adf-copy', ...fewerUnits, runtime: pricedName(runtime) },
    };
  }

  /** The activity's own `compute` counts only on the default runtime. */
  private dataFlow({ own, settings, note }: ActivityInput, isMapping: boolean): Data {
    if (!this.factory.find('dataflow', nameIn(own.dataflow ?? own.dataFlow)))
      note('unresolved', 'Its data flow is not in the factory.');
    const runtime = this.runtimeOf([{ connectVia: own.integrationRuntime }]);
    const compute = (runtime?.isDefault ?? true) ? mappingAt(own, 'compute') : {};
    const cores = coresOf(compute, settings);
    if (compute.computeType ? isMemoryOptimized(compute) : runtime?.isMemoryOptimized)
      note('not-priced', 'It is memory optimized, and priced as general purpose. Set prices.adfCoreHour to your own.');
    const run = isMapping
      ? unknownRun('mapping-dataflow', { cores: cores ?? runtime?.keys.cores })
      : unknownRun('dataflow');
    return { ...run, inAdf: { type: 'adf-dataflow', runtime: runtime?.name, cores } };
  }
}

/** A plain Azure runtime bills a copy or an activity as the default does, so it need not be named. */
const pricedName = (runtime: Runtime | undefined): string | undefined =>
  runtime?.keys.type === undefined ? undefined : runtime.name;

function withPlainCases(input: ActivityInput): ActivityInput {
  const cases = listAt(input.own, 'cases').map((each, index) =>
    PLAIN_CASE.test(textAt(each, 'value')) ? each : { ...mappingAt(each), value: `case ${index + 1}` },
  );
  return { ...input, own: { ...input.own, cases } };
}
