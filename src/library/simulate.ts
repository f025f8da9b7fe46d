import { remedyFor } from '../planning/remedy/index.ts';
import { wordSimulation } from '../report/wording/simulation.ts';
import type { Result } from '../result/simulation.ts';
import { type SimulateOptions, simulate as simulateFacts } from '../simulation/simulate.ts';
import type { Scenario } from '../workloads/scenario.ts';

interface RemedyOption {
  /** If the scenario does not hold, looks for the cheapest larger SKU on which it does. That takes more simulations. */
  remedy?: boolean;
}

export function simulate(scenario: Scenario, options: SimulateOptions & RemedyOption = {}): Result {
  const facts = simulateFacts(scenario, options);
  return wordSimulation(facts, options.remedy ? remedyFor(scenario, facts, options) : undefined);
}
