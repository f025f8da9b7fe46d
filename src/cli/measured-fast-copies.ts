import { simulate } from '../library/simulate.ts';
import { allItems, type QueryResult } from '../result/simulation.ts';
import type { Scenario } from '../workloads/scenario.ts';

/**
 * The paths of the measured queries that use Fast Copy. They take as long whatever their steps, so only an expectation
 * shows the gate that one blocks it.
 */
export function measuredFastCopies(scenario: Scenario): string[] {
  const flows = allItems(simulate(scenario, { ranges: false }).jobs).filter(({ type }) => type === 'dataflow');
  return flows.flatMap((flow) =>
    (allItems([flow]) as QueryResult[])
      .filter(
        ({ fastCopy, basis }) => fastCopy && (flow.basis.cuSeconds === 'measured' || basis.runtime === 'measured'),
      )
      .map(({ path }) => path),
  );
}
