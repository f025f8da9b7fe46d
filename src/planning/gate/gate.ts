/** Passes or fails scenarios, on their expectations, their placeholders and their baseline. */

import type { CheckedScenario, Comparison, Difference, FileLine, GateResult, GateStatus } from '../../result/gate.ts';
import { type Result, skusText } from '../../result/simulation.ts';
import { formatPath } from '../../scenario/path.ts';
import type { Source } from '../../scenario/source.ts';
import { matchesName } from '../../scenario/wildcards.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { gapsIn } from '../size/gaps.ts';
import type { RecordedScenario } from './baseline.ts';
import { compare } from './compare.ts';
import { pairsOf, spanDaysOf } from './pairs.ts';
import { placeOf, placeOfChange, placeOfExpectation } from './places.ts';
import { withCauses } from './regression-causes.ts';

export interface Simulated {
  source: Source;
  scenario: Scenario;
  /** With the figures of the whole time that was judged. */
  result: Result;
}

export interface Policy {
  /** The share by which a figure may rise. */
  tolerance: number;
  allowPlaceholders: boolean;
  acceptRegressions: boolean;
}

function placeOfPlaceholder({ source, scenario }: Simulated, written: string | undefined): FileLine {
  const path = scenario.placeholders.find((each) => formatPath(scenario, each, scenario.followed) === written);
  return placeOf(source, path ?? []);
}

function comparisonOf(simulated: Simulated, [before, after]: Records, tolerance: number): Comparison {
  const jobs = pairsOf(before, after);
  const comparison = compare(before, after, jobs, tolerance);
  const placeFor = (change: Difference): FileLine =>
    change.measure === 'placeholders'
      ? placeOfPlaceholder(simulated, change.causes![0]!.item)
      : placeOfChange(simulated.source, change);
  const changes = withCauses(comparison.changes, jobs, simulated.result, spanDaysOf(before, after)).map((change) =>
    change.effect === 'regression' ? { ...change, place: placeFor(change) } : change,
  );
  return { ...comparison, changes };
}

function placeholdersOf(simulated: Simulated, policy: Policy): CheckedScenario['placeholders'] {
  const { placeholders } = simulated.result;
  if (!placeholders) return undefined;
  const allowed = policy.allowPlaceholders || simulated.scenario.expect.allowPlaceholders;
  const isAllowed = (path: string): boolean =>
    Array.isArray(allowed) ? allowed.some((pattern) => matchesName(pattern, path)) : allowed;
  const paths = placeholders.items.map(({ path }) => path);
  const refused = paths.filter((path) => !isAllowed(path));
  const place = placeOfPlaceholder(simulated, refused[0] ?? paths[0]);
  return { ...placeholders, allowed: refused.length === 0, refused, place };
}

/** A scenario as the baseline has it, and today on the same terms. */
export type Records = [before: RecordedScenario, after: RecordedScenario];

export function checkScenario(simulated: Simulated, records: Records | undefined, policy: Policy): CheckedScenario {
  const { source, scenario, result } = simulated;
  const { expectations, odds, caveats, notSimulated } = result;
  const placeholders = placeholdersOf(simulated, policy);
  const comparison = records && comparisonOf(simulated, records, policy.tolerance);
  const regressed = !policy.acceptRegressions && comparison?.changes.some(({ effect }) => effect === 'regression');
  const failed = regressed || placeholders?.allowed === false || expectations.some(({ met }) => !met);
  return {
    file: source.file,
    status: failed ? 'failed' : 'passed',
    name: result.name,
    sku: skusText(result),
    verdict: result.verdict,
    cause: result.cause,
    peakUtilizationPct: result.capacity.peakUtilizationPct,
    expectations: expectations.map((each) =>
      each.met ? each : { ...each, place: placeOfExpectation(source, scenario, each, result) },
    ),
    placeholders,
    odds,
    notSimulated,
    gaps: gapsIn(scenario),
    caveats,
    comparison,
  };
}

export function gateOf(found: Pick<GateResult, 'problems' | 'baseline' | 'scenarios' | 'skipped'>): GateResult {
  const count = (status: GateStatus): number => found.scenarios.filter((each) => each.status === status).length;
  const counts = { passed: count('passed'), failed: count('failed'), error: count('error') };
  const status = counts.error + found.problems.length > 0 ? 'error' : counts.failed > 0 ? 'failed' : 'passed';
  return { schemaVersion: 1, status, counts, ...found };
}
