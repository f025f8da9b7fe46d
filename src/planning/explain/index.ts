import { InputError } from '../../base/input-error.ts';
import { skuNamed } from '../../fabric/skus.ts';
import type { ExplanationFacts } from '../../result/explanation.ts';
import { unknown } from '../../scenario/suggest.ts';
import { withCapacity } from '../../scenario/tenant.ts';
import { pricesOf } from '../../simulation/prices.ts';
import type { Part } from '../../workloads/part.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { enginesFor, loadText } from './engines.ts';
import { isolatedFigures, placeholdersOfJob } from './isolated-figures.ts';

/** The arithmetic behind one run of a job, or of the activity or query at `job/activity`. */
export function explain(scenario: Scenario, target: string, onProgress?: (share: number) => void): ExplanationFacts {
  const names = scenario.jobs.map(({ name }) => name);
  const index = names.includes(target)
    ? names.indexOf(target)
    : names.findIndex((name) => target.startsWith(`${name}/`));
  if (index < 0) throw new InputError(unknown('job', target, names));
  const all = isolatedFigures(scenario, index);
  const paths = all.map(({ item }) => item.path);
  if (!paths.includes(target)) throw new InputError(unknown('activity or query', target, paths));

  const skuOf = ({ node }: Part): string => scenario.capacities[node.capacity]!.sku;
  const shown = all.filter(
    ({ item: { path, startedRuns }, part }) =>
      path === target || (path.startsWith(`${target}/`) && (startedRuns > 0 || part.moves)),
  );
  return {
    schemaVersion: 1,
    job: target,
    sku: skuOf(shown[0]!.part),
    currency: pricesOf(scenario).currency,
    placeholders: placeholdersOfJob(scenario, index),
    notSimulated: scenario.notSimulated,
    items: shown.map((each) => ({
      path: each.item.path,
      type: each.part.type,
      ...each.figures,
      workings: each.part.workings(),
      cannotRun: each.part.node.cannotRun?.(skuNamed(skuOf(each.part))),
      blockers: each.part.fastCopy?.reads ? each.part.fastCopy.blockers : [],
      notes: each.part.notes ?? [],
    })),
    loads: shown.flatMap(({ item: { path }, part: { moves, node } }, done) => {
      onProgress?.(done / shown.length);
      const onItsCapacity = withCapacity(scenario, scenario.capacities[node.capacity]!);
      return moves ? { path, load: loadText(moves), engines: enginesFor(moves, onItsCapacity) } : [];
    }),
  };
}
