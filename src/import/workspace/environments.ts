/** Environments, as Spark pools. */
import { orElse, refuseFile } from '../../base/input-error.ts';
import { MAX_NODES, NODE_CORES, NODE_SIZES } from '../../fabric/spark.ts';
import { type Data, isMapping } from '../../scenario/path.ts';
import { readSource } from '../../scenario/source.ts';
import { placeholder } from '../definition/placeholders.ts';
import { type AddNote, countOf, isBlankId, mappingAt, orStandIn, textAt, wordAt } from '../definition/read.ts';
import type { ItemCatalog, WorkspaceItem } from './items.ts';

export const COMPUTE = 'setting/sparkcompute.yml';

export const hasCompute = (item: WorkspaceItem): boolean => item.files.has(COMPUTE);

function computeOf(environment: WorkspaceItem): Data {
  const [file, text] = [environment.files.get(COMPUTE)!, environment.text(COMPUTE)!];
  const compute = orElse(
    () => readSource(text, file).data,
    ({ problems }) => refuseFile(file, 'It is not valid YAML.', problems[0]!.line),
  );
  return isMapping(compute) ? compute : refuseFile(file, 'It holds no Spark settings.');
}

/** A node for the driver and one for each executor; a session that scales can start with both on one node. */
function nodesOf(allocation: Data): unknown {
  const executors = countOf(allocation.max_executors) ?? countOf(allocation.min_executors);
  if (executors === undefined) return placeholder(2);
  const max = Math.min(executors + 1, MAX_NODES);
  const fewest = countOf(allocation.min_executors) ?? 1;
  const min = Math.min(fewest > 1 ? fewest + 1 : 1, max);
  return wordAt(allocation, 'enabled') === 'false' || min === max ? max : { min, max };
}

export function poolOf(environment: WorkspaceItem, note: AddNote): Data {
  const compute = orStandIn(() => computeOf(environment), note, {} as Data);
  const cores = Math.max(countOf(compute.driver_cores) ?? 0, countOf(compute.executor_cores) ?? 0);
  const size = cores ? (NODE_SIZES.find((each) => NODE_CORES[each] >= cores) ?? 'xxlarge') : placeholder('medium');
  const pool = { size, nodes: nodesOf(mappingAt(compute, 'dynamic_executor_allocation')) };
  // The starter pool has medium nodes, so larger executors show that the workspace's default is a custom pool.
  const isCustom = textAt(compute, 'instance_pool_id') !== '' || cores > NODE_CORES.medium;
  return isCustom ? pool : { ...pool, starter: true };
}

/** The `pool` of an item that names this environment. */
export function poolFor(environmentId: string, item: WorkspaceItem, catalog: ItemCatalog, note: AddNote): unknown {
  if (isBlankId(environmentId)) return undefined;
  const environment = catalog.find(environmentId, 'Environment', item);
  if (environment && hasCompute(environment)) return environment.name;
  note('unresolved', 'Its environment is not in the folder, so the starter pool stands in.');
  return placeholder('starter');
}
