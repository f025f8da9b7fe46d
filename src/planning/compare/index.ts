/** Designs side by side, each on the SKUs that it needs. */

import { minIndex } from 'd3-array';
import { formatList, round } from '../../base/format.ts';
import { InputError } from '../../base/input-error.ts';
import type { DesignComparisonFacts, DesignFacts } from '../../result/comparison.ts';
import { priceBasis } from '../../result/simulation.ts';
import { pricesOf } from '../../simulation/prices.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import type { SizeOptions } from '../size/index.ts';
import { designOf } from './design.ts';

export interface CompareOptions extends SizeOptions {
  /** Wraps the work on each scenario, such as to name its file in an error. */
  around?<T>(index: number, work: () => T): T;
}

function differenceOf(design: DesignFacts, first: DesignFacts): DesignFacts['difference'] {
  const of = (key: keyof NonNullable<DesignFacts['difference']>): number | null =>
    design[key] === null || first[key] === null ? null : round(design[key] - first[key], 2);
  return {
    monthlyCost: of('monthlyCost'),
    monthlyCuSeconds: of('monthlyCuSeconds'),
    finishSeconds: of('finishSeconds'),
  };
}

/** Licences that the cheapest leaves out can make it dearer than a design whose cost is whole. */
function cheapestUpTo(designs: DesignFacts[], cheapest: number, viewerMonth: number) {
  const rival = minIndex(designs, ({ monthlyCost, unknownViewers }) => (unknownViewers ? null : monthlyCost));
  if (!designs[cheapest]?.unknownViewers || rival < 0 || viewerMonth === 0) return undefined;
  return { viewers: Math.floor((designs[rival]!.monthlyCost! - designs[cheapest].monthlyCost!) / viewerMonth), rival };
}

export function compare(scenarios: Scenario[], options: CompareOptions = {}): DesignComparisonFacts {
  if (scenarios.length < 2) throw new InputError('Give two or more scenarios to compare.');
  const prices = scenarios.map(pricesOf);
  const currencies = [...new Set(prices.map(({ currency }) => currency))];
  if (currencies.length > 1)
    throw new InputError(`The designs are priced in ${formatList(currencies)}. Give them the same prices.`);
  const { around = (_, work) => work() } = options;
  const designs = scenarios.map((scenario, index) => around(index, () => designOf(scenario, options)));
  const cheapest = minIndex(designs, ({ monthlyCost }) => monthlyCost);
  return {
    schemaVersion: 1,
    cheapest: cheapest < 0 ? null : cheapest,
    cheapestUpTo: cheapestUpTo(designs, cheapest, prices[cheapest]?.viewerMonth ?? 0),
    scenarios: designs.map((each, at) => (at > 0 ? { ...each, difference: differenceOf(each, designs[0]!) } : each)),
    ...priceBasis(prices[0]!),
    pricesDiffer: new Set(prices.map((each) => JSON.stringify({ ...each, date: '' }))).size > 1 || undefined,
  };
}
