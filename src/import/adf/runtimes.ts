/** Integration runtimes. */
import { MINUTE } from '../../base/time.ts';
import type { RuntimeType } from '../../fabric/adf-prices.ts';
import { ADF, FABRIC_LIMITS } from '../../fabric/limits.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { namer, safeName } from '../definition/names.ts';
import { durationText, isPlaceholder, placeholder, withoutPlaceholder } from '../definition/placeholders.ts';
import { type AddNote, mappingAt, wordAt } from '../definition/read.ts';
import { ActivitySettings } from '../pipeline/settings.ts';
import type { Factory, FactoryResource } from './factory.ts';

const DEFAULT_RUNTIME = 'AutoResolveIntegrationRuntime';

export interface Runtime {
  name: string;
  type: RuntimeType;
  isDefault: boolean;
  isMemoryOptimized: boolean;
  /** Its entry of `integrationRuntimes`. */
  keys: Data;
}

export const isSsis = ({ properties }: FactoryResource): boolean =>
  valueAt(properties, ['typeProperties', 'ssisProperties']) !== undefined;

export const isMemoryOptimized = (compute: unknown): boolean => wordAt(compute, 'computeType') === 'memoryoptimized';

/** A number within ADF's limits, rewritten by `write`. It stays a placeholder if it is one. */
function bounded(
  setting: unknown,
  limits: [number, number],
  settings: ActivitySettings,
  write = (count: number): unknown => count,
): unknown {
  const count = settings.count('a setting', setting, [0, Number.POSITIVE_INFINITY], limits[0]);
  if (count === undefined) return undefined;
  const value = write(Math.max(limits[0], Math.min(Number(withoutPlaceholder(count)), limits[1])));
  return isPlaceholder(count) ? placeholder(value) : value;
}

/** The smallest cluster that has the cores of a data flow's `compute`. */
export const coresOf = (compute: Data, settings: ActivitySettings): unknown =>
  bounded(compute.coreCount, [ADF.cores[0], ADF.cores.at(-1)!], settings, (cores) =>
    ADF.cores.find((each) => each >= cores),
  );

function keysOf(compute: Data, type: RuntimeType, note: AddNote): Data {
  if (type === 'self-hosted') return { type };
  const settings = new ActivitySettings(note);
  const ttlOf = ({ timeToLive }: Data): unknown =>
    bounded(timeToLive, [0, Number.POSITIVE_INFINITY], settings, (minutes) => {
      if (minutes * MINUTE > ADF.maxTtlMs) note('unreadable', 'Its TTL is past the limit of 4 hours, which is used.');
      return durationText(Math.min(minutes * MINUTE, ADF.maxTtlMs));
    });
  const flows = mappingAt(compute, 'dataFlowProperties');
  const forFlows = { cores: coresOf(flows, settings), ttl: ttlOf(flows) };
  if (type === 'azure') return forFlows;
  const copies = mappingAt(compute, 'copyComputeScaleProperties');
  const nodes = mappingAt(compute, 'pipelineExternalComputeScaleProperties');
  return {
    type,
    ...forFlows,
    copyUnits: bounded(copies.dataIntegrationUnit, [ADF.minCopyUnits, FABRIC_LIMITS.maxCopyUnits], settings),
    copyTtl: ttlOf(copies),
    lookupNodes: bounded(nodes.numberOfPipelineNodes, [1, ADF.maxNodes], settings),
    externalNodes: bounded(nodes.numberOfExternalNodes, [1, ADF.maxNodes], settings),
    activityTtl: ttlOf(nodes),
  };
}

export class Runtimes {
  /** The runtimes that activities run on. */
  readonly used = new Set<Runtime>();
  private readonly byName = new Map<string, Runtime>();
  private readonly name = namer();
  private readonly notesAt: (path: string) => AddNote;

  constructor(factory: Factory, notesAt: (path: string) => AddNote) {
    this.notesAt = notesAt;
    for (const resource of factory.all('integrationRuntime')) {
      if (resource.error) continue;
      const { name, properties } = resource;
      const managed = properties.managedVirtualNetwork ? 'managed-vnet' : 'azure';
      const type = wordAt(properties, 'type') === 'selfhosted' ? 'self-hosted' : managed;
      const compute = mappingAt(properties, 'typeProperties', 'computeProperties');
      const keys = keysOf(compute, type, notesAt(safeName(name)));
      this.add(name, type, keys, isMemoryOptimized(compute.dataFlowProperties));
    }
  }

  private add(given: string, type: RuntimeType, keys: Data, isMemoryOptimized = false): Runtime {
    const isDefault = given.toLowerCase() === DEFAULT_RUNTIME.toLowerCase();
    const runtime = { name: this.name(given), type, isDefault, isMemoryOptimized, keys };
    this.byName.set(given.toLowerCase(), runtime);
    return runtime;
  }

  /** Without a name, the default runtime. That has a definition only if it was changed, and else is nothing here. */
  named(given: string): Runtime | undefined {
    const name = given || DEFAULT_RUNTIME;
    const runtime = this.byName.get(name.toLowerCase());
    if (runtime || name.toLowerCase() === DEFAULT_RUNTIME.toLowerCase()) return runtime;
    const unknown = this.add(name, 'azure', { type: placeholder('azure') });
    this.notesAt(unknown.name)('unresolved', "The integration runtime is not in the factory, so Azure's stands in.");
    return unknown;
  }

  get definitions(): Data {
    return Object.fromEntries([...this.byName.values()].map(({ name, keys }) => [name, keys]));
  }
}
