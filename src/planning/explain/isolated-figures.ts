import { round } from '../../base/format.ts';
import { DAY } from '../../base/time.ts';
import { runIsolated } from '../../engine/run-isolated.ts';
import type { World } from '../../engine/world.ts';
import type { IsolatedFigures } from '../../result/explanation.ts';
import type { ItemFacts } from '../../result/facts.ts';
import { allItems, type Placeholders } from '../../result/simulation.ts';
import { compileJob, contextFor } from '../../simulation/compile.ts';
import { boundsOf, itemOf } from '../../simulation/items.ts';
import { placeholderOwners, placeholdersIn } from '../../simulation/placeholders.ts';
import { adfCostOf, pricesOf } from '../../simulation/prices.ts';
import { usageOf } from '../../simulation/usage.ts';
import { type Part, partsOf } from '../../workloads/part.ts';
import type { Scenario } from '../../workloads/scenario.ts';

export interface IsolatedPart {
  part: Part;
  item: ItemFacts;
  figures: IsolatedFigures;
}

function runAlone(scenario: Scenario, index: number, end: number): { part: Part; world: World } {
  const context = contextFor(scenario, { sampler: () => end });
  const part = compileJob(index, context);
  return { part, world: runIsolated([part.node], context, DAY) };
}

export function placeholdersOfJob(scenario: Scenario, index: number): Placeholders | undefined {
  const { part, world } = runAlone(scenario, index, 0);
  return placeholdersIn([part], scenario, world);
}

/** One run of a job on its own, at the low, likely and high ends: an entry for the job and for each thing in it. */
export function isolatedFigures(scenario: Scenario, index: number): IsolatedPart[] {
  const [likely, ...ends] = [0, -1, 1].map((end) => {
    const { part, world } = runAlone(scenario, index, end);
    const guessed = new Set([...placeholderOwners({ scenario, parts: [part] }).values()].flat());
    const [job] = itemOf(part, part.name, { world, guessed, dayPctPerCuSecond: 0, fromMs: 0 });
    return { parts: partsOf(part), items: allItems([job]), world };
  });
  const prices = pricesOf(scenario);
  return likely!.items.map((item, at) => {
    const peers = ends.map(({ items }) => items[at]!);
    const adf = adfCostOf(usageOf(likely!.parts[at]!, likely!.world), prices) / (item.startedRuns || 1);
    const figures = {
      runtimeSeconds: boundsOf(item, peers, (each) => each.runtimeSeconds.mean),
      cuSeconds: boundsOf(item, peers, (each) => each.cuSecondsPerRun),
      cost: round((item.cuSecondsPerRun / 3600) * prices.cuHour + adf, 4),
      basis: item.basis,
    };
    return { part: likely!.parts[at]!, item, figures };
  });
}
