/** A Dataflow Gen2: the queries of `mashup.pq`, with the settings of `queryMetadata.json`. */
import { InputError, refuse } from '../../base/input-error.ts';
import { canPartition } from '../../fabric/dataflow-settings.ts';
import { blockingSteps } from '../../fabric/fast-copy.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { type Destination, isDatabase } from '../../fabric/sources.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { acyclicLinks } from '../definition/acyclic-links.ts';
import { destinationNamed, isFile } from '../definition/connectors.ts';
import { namer } from '../definition/names.ts';
import { GUESS, nothingToRun, placeholder, unknownRun } from '../definition/placeholders.ts';
import { type AddNote, countOf, mappingAt, textAt, unlessEmpty, wordAt } from '../definition/read.ts';
import { fieldIn, isHelper, literalOf, sectionScope } from './look-up.ts';
import { type Mashup, type MExpression, parseMashup } from './parse.ts';
import { type QueryTrace, traceQuery } from './trace.ts';

interface TracedQuery extends QueryTrace {
  staged: boolean;
  destination?: Destination;
  required: boolean;
}

/** The hidden queries that Fabric adds, to reach destinations and staging. */
const GENERATED = /_(\w*WriteTo)?DataDestination$|^(DefaultDestination|DefaultStaging|FastCopyStaging)$/;

const isLoaded = ({ staged, destination }: TracedQuery): boolean => staged || destination !== undefined;
const stagingOf = (attributes: MExpression | undefined, key: string): string =>
  literalOf(fieldIn(fieldIn(attributes, 'StagingDefinition'), key));

/** Each query's metadata, by name. The format of September 2024 keeps it deeper down. */
function metadataByName(metadata: Data | undefined): Map<string, unknown> {
  const all =
    metadata?.queriesMetadata ?? valueAt(metadata, ['editingSession', 'editingSessionMashup', 'queriesMetadata']);
  return new Map(Object.entries(all ?? {}).map(([key, entry]) => [textAt(entry, 'queryName') || key.trim(), entry]));
}

function queriesIn(mashup: Mashup, metadata: Map<string, unknown>): Map<string, TracedQuery> {
  const section = sectionScope(mashup);
  const targetOf = (settings: MExpression | undefined): string => literalOf(fieldIn(settings, 'QueryName'));
  const usual = targetOf(fieldIn(mashup.attributes, 'DefaultOutputDestinationSettings'));
  const destinationAt = (name: string): Destination => {
    const member = mashup.members.get(name);
    const source = member && traceQuery(member.value, mashup, section).source;
    return source ? destinationNamed(source.name, source.connector) : 'other';
  };

  const queries = new Map<string, TracedQuery>();
  for (const [name, { attributes, value }] of mashup.members) {
    if (GENERATED.test(name) || isHelper({ value, scope: section })) continue;
    const isBound = literalOf(fieldIn(attributes, 'BindToDefaultDestination')) === 'true';
    const target = targetOf(fieldIn(attributes, 'DataDestinations')) || (isBound ? usual || 'DefaultDestination' : '');
    const own = metadata.get(name.trim());
    queries.set(name, {
      ...traceQuery(value, mashup, section),
      staged: wordAt(own, 'loadEnabled') !== 'false' && wordAt(own, 'isHidden') !== 'true',
      destination: target ? destinationAt(target) : undefined,
      required: stagingOf(attributes, 'Required') === 'true',
    });
  }
  return queries;
}

/** The queries that a refresh evaluates. References to constants, and those that would close a circle, are dropped. */
function evaluated(queries: Map<string, TracedQuery>): [string, TracedQuery][] {
  const matters = (query: TracedQuery | undefined): boolean =>
    query !== undefined && (isLoaded(query) || query.source !== undefined || query.references.size > 0);
  const needed = new Set([...queries.keys()].filter((name) => isLoaded(queries.get(name)!)));
  const most = FABRIC_LIMITS.loadedQueries;
  if (needed.size > most)
    refuse(`${needed.size} queries are staged or have a destination, past Fabric's limit of ${most}`);
  const link = acyclicLinks<string>();
  for (const name of needed) {
    const query = queries.get(name)!;
    const kept = [...query.references].filter((other) => matters(queries.get(other)) && link(name, other));
    query.references = new Set(kept);
    for (const other of query.references) needed.add(other);
  }
  return [...queries].filter(([name]) => needed.has(name));
}

/** Where Fast Copy could apply, the made-up size is large enough for it, so that the result shows whether a step blocks it. */
function sourceOf(
  { source, format, csvOptions, steps, references }: TracedQuery,
  isPartitioned: boolean,
): Data | undefined {
  if (!source) return references.size > 0 ? undefined : { connector: 'other', rows: placeholder('1K') };
  const { connector } = source;
  const isFastFormat = format === undefined || format === 'csv' || format === 'parquet';
  const isLarge = isDatabase(connector) || (['lakehouse', 'adls', 'blob'].includes(connector) && isFastFormat);
  const bySize = isLarge && !isDatabase(connector) && isFile(connector, format);
  return {
    connector,
    format: isDatabase(connector) ? undefined : format,
    ...(bySize ? { size: placeholder('1GB') } : { rows: placeholder(isLarge ? '10M' : '100K') }),
    files:
      isPartitioned && canPartition(connector) && steps.has('combine-files') ? placeholder(GUESS.items) : undefined,
    csvOptions: steps.has('combine-files') && csvOptions.size > 0 ? [...csvOptions] : undefined,
  };
}

/** Whether Fast Copy depends on the database running a step itself (folding), which no definition tells. */
const mayFold = ({ source, steps }: TracedQuery): boolean =>
  source !== undefined &&
  isDatabase(source.connector) &&
  blockingSteps({ load: source, steps: [...steps], folds: false }).length > 0;

function queriesOf(mashup: Mashup, metadata: Data | undefined): Data[] {
  const setting = wordAt(metadata, 'computeEngineSettings', 'allowFastCopy');
  const allowed = setting ? setting === 'true' : stagingOf(mashup.attributes, 'Kind') === 'FastCopy';
  const isPartitioned = wordAt(metadata, 'computeEngineSettings', 'allowPartitionedCompute') === 'true';
  const queries = evaluated(queriesIn(mashup, metadataByName(metadata)));
  const name = namer();
  const names = new Map(queries.map(([given]) => [given, name(given)]));
  return queries.map(([given, query]) => ({
    name: names.get(given),
    source: sourceOf(query, isPartitioned),
    references: unlessEmpty([...query.references].map((other) => names.get(other))),
    steps: unlessEmpty([...query.steps]),
    folds: (allowed || query.required) && mayFold(query) ? placeholder(false) : undefined,
    staging: query.staged,
    destination: query.destination,
    fastCopy: query.required ? 'require' : allowed ? 'allow' : 'off',
  }));
}

/** A scale setting is only written where a query could use it. */
function scaleOf(engine: Data, queries: Data[]): Data {
  const stated = (key: string, matters: (query: Data) => boolean): boolean | undefined =>
    queries.some(matters) ? wordAt(engine, key) === 'true' : undefined;
  return {
    optimizedCopy: stated(
      'enableOptimizedCopyToLakehouse',
      (query) => query.staging === true && query.destination === 'lakehouse',
    ),
    partitionedCompute: stated('allowPartitionedCompute', (query) =>
      canPartition(textAt(query, 'source', 'connector')),
    ),
  };
}

export interface DataflowDefinition {
  /** The contents of `mashup.pq` and of `queryMetadata.json`. */
  text?: string;
  metadata?: Data;
  /** Whether it has mapping data flow transforms. */
  hasTransforms: boolean;
}

export async function dataflowJob({ text, metadata, hasTransforms }: DataflowDefinition, note: AddNote): Promise<Data> {
  const engine = mappingAt(metadata, 'computeEngineSettings');
  const modernEvaluator = wordAt(engine, 'allowModernEvaluationEngine') === 'true';
  try {
    if (!text?.trim() && !hasTransforms) refuse('its mashup.pq is missing or empty');
    const queries = text?.trim() ? queriesOf(await parseMashup(text), metadata) : [];
    const maxConcurrency = countOf(engine.maxConcurrency) || undefined;
    if (queries.length > 0)
      return { type: 'dataflow', modernEvaluator, ...scaleOf(engine, queries), maxConcurrency, queries };
    if (hasTransforms) return unknownRun('mapping-dataflow', { cores: placeholder(GUESS.transformCores) });
    return nothingToRun('dataflow', note, 'No query is staged or has a destination');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    note('unreadable', `One duration stands in for its queries, since ${error.message}.`);
    return unknownRun('dataflow', { modernEvaluator });
  }
}
