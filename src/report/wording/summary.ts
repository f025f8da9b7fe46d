/** A simulation's answer in everyday words: whether it fits, why not, what would, and what that costs. */

import { sum } from 'd3-array';
import {
  formatDuration,
  formatList,
  formatNumber,
  formatPercent,
  formatRoundMoney,
  plural,
} from '../../base/format.ts';
import { isFSku, skuNamed } from '../../fabric/skus.ts';
import { type ExpectationFacts, type Finding, identityOfFinding, type SimulationFacts } from '../../result/facts.ts';
import type { RemedyFacts } from '../../result/remedy.ts';
import { type CostResult, isFactoryAlone, type NamedCapacity, type Stretch } from '../../result/simulation.ts';
import { subjectOf, wordExpectation } from './expectations.ts';
import { riskText, troublesText } from './odds.ts';
import { STAGE_WORDS } from './throttling.ts';

type FailureFinding = Finding & { kind: 'failure' };

const MOST_NAMES = 3;

const isFailure = (finding: Finding): finding is FailureFinding => finding.kind === 'failure';
const namesText = (names: string[]): string => formatList([...new Set(names)], 'and', MOST_NAMES);
const jobsText = (jobs: string[]): string => namesText(jobs.map((job) => `"${job}"`));
const verbFor = (subjects: unknown[], one: string, many: string): string => (new Set(subjects).size === 1 ? one : many);

/** `F8`, or among several capacities `prod (F8)`. */
const capacitiesText = (some: NamedCapacity[], { capacities }: SimulationFacts): string =>
  namesText(
    some.map(
      ({ name, sku, isResized }) =>
        (capacities.length > 1 ? `${name} (${sku})` : sku) + (isResized ? ' with its resizes' : ''),
    ),
  );

const on = ({ capacities }: SimulationFacts, findings: Finding[]): NamedCapacity[] =>
  capacities.filter(({ name }) => findings.some(({ capacity = name }) => capacity === name));

/** Within a weekday, from 07:00 until 20:00. */
function isInOfficeHours({ from, to }: Stretch): boolean {
  const isWeekday = new Date(`${from}Z`).getUTCDay() % 6 > 0;
  return isWeekday && from.slice(0, 10) === to.slice(0, 10) && from.slice(11) >= '07' && to.slice(11) < '20';
}

function whenText(facts: SimulationFacts, findings: Finding[]): string {
  const stretches = on(facts, findings).flatMap(({ stages }) => stages);
  const isAllShown = findings.every((each) =>
    each.kind === 'throttling' ? !each.isSampled : isFailure(each) && each.reason.code === 'interactive-rejection',
  );
  return isAllShown && stretches.length > 0 && stretches.every(isInOfficeHours) ? ' in office hours' : '';
}

const areRefused = (failures: FailureFinding[]): boolean =>
  failures.every(({ reason }) => reason.outcome === 'rejected');

function queriesText(failures: FailureFinding[], { jobs, longRun }: SimulationFacts): string {
  const verb = areRefused(failures) ? 'are refused' : 'fail';
  if (failures.some(({ firstAt }) => firstAt)) return `some report queries ${verb}`;
  const asked = sum(jobs, ({ type, runs }) => (type === 'reports' ? runs.total : 0));
  const share = formatPercent((100 * sum(failures, ({ runs }) => runs)) / asked);
  return `${share} of report queries ${verb}${longRun ? ' in the worst week' : ''}`;
}

function runsText(failures: FailureFinding[]): string {
  const jobs = failures.map(({ job }) => job);
  const verb = areRefused(failures) ? verbFor(jobs, 'is refused', 'are refused') : verbFor(jobs, 'fails', 'fail');
  if (failures.some(({ path, job }) => path !== job))
    return `work in ${jobsText(jobs)} ${areRefused(failures) ? 'is refused' : 'fails'}`;
  return `${jobsText(jobs)} ${verb}${failures.every(({ runs, totalRuns }) => runs < totalRuns) ? ' at times' : ''}`;
}

/** What people would notice of the gravest findings. */
function harmText(findings: Finding[], facts: SimulationFacts): string {
  const first = findings[0]!;
  switch (first.kind) {
    case 'cannot-pause':
      return 'it cannot be paused';
    case 'unsustainable':
      return `the jobs need ${formatNumber(first.demandCu / first.supplyCu, 3)} times what it can give, so it falls ever further behind`;
    case 'backlog':
      return 'work arrives faster than it can be done';
    case 'throttling': {
      const lasts = `for ${formatDuration(first.seconds)}${facts.longRun ? ' in the worst week' : ''}`;
      // Had anything been refused, that would be the gravest finding.
      const effect = STAGE_WORDS[first.stage].effect.replace(/(is|are) refused/, 'would be refused');
      return `${effect} ${first.isSampled ? 'at times' : lasts}`;
    }
    case 'failure': {
      const { queries, runs } = Object.groupBy(findings.filter(isFailure), ({ areQueries }) =>
        areQueries ? 'queries' : 'runs',
      );
      return [queries && queriesText(queries, facts), runs && runsText(runs)].filter(Boolean).join(', and ');
    }
  }
}

/** With a remedy, the largest SKU is known to end these findings. */
function troubleText(findings: Finding[], facts: SimulationFacts, remedy?: RemedyFacts): string {
  const troubled = on(facts, findings);
  // A trial or a P SKU may be large enough, and lack something else that an F SKU has.
  const isTooSmall = (each: NamedCapacity): boolean =>
    remedy?.code === 'fits'
      ? skuNamed(remedy.skus[facts.capacities.indexOf(each)]!).cu > each.cu
      : remedy !== undefined && isFSku(skuNamed(each.sku));
  const state = troubled.every(isTooSmall)
    ? `${verbFor(troubled, 'is', 'are')} too small${whenText(facts, findings)}`
    : `${verbFor(troubled, 'does', 'do')} not carry this load`;
  return `${capacitiesText(troubled, facts)} ${state}: ${harmText(findings, facts)}.`;
}

function brokenText(remedy: RemedyFacts & { code: 'broken' }, facts: SimulationFacts): string {
  const { findings } = remedy;
  if (findings.some(({ kind }) => kind === 'throttling' || kind === 'unsustainable')) {
    const why = on(facts, findings).some(({ isResized }) => isResized)
      ? ", as the scenario resizes it: look at the capacity's changes"
      : '';
    return `${troubleText(facts.findings, facts)} Even the largest SKU is throttled${why}.`;
  }
  const jobs = findings.filter(isFailure).map(({ job }) => job);
  const lasting =
    jobs.length > 0
      ? `${jobsText(jobs)} ${verbFor(jobs, 'fails', 'fail')} even on the largest SKU, so a larger capacity will not mend ${verbFor(jobs, 'it', 'them')}.`
      : `Even on the largest SKU, ${harmText(findings, facts)}.`;
  const known = new Set(findings.map(identityOfFinding));
  const others = facts.findings.filter(
    (each) => !known.has(identityOfFinding(each)) && !(isFailure(each) && jobs.includes(each.job)),
  );
  return others.length > 0 ? `${lasting} Besides that, ${troubleText(others, facts, remedy)}` : lasting;
}

const missedText = (missed: ExpectationFacts[]): string =>
  `${namesText(missed.map(subjectOf))} ${verbFor(missed.map(subjectOf), 'is', 'are')} not as expected`;

const plusLicences = ({ unknownViewers }: CostResult): string => (unknownViewers ? ", plus viewers' licences" : '');

/** What the scenario does not tell may need more. */
const fitsText = ({ placeholders, notSimulated, notes }: SimulationFacts, verb: string): string =>
  placeholders ||
  notSimulated.length > 0 ||
  notes.some(({ note }) => note.code === 'replay-averages' || note.code === 'replay-operations')
    ? `${verb} what is known of the load`
    : verb;

function fittingText({ skus, cost, missed }: RemedyFacts & { code: 'fits' }, facts: SimulationFacts): string {
  const { capacities, cost: today } = facts;
  const changes = capacities.flatMap(({ name, sku }, id) =>
    sku === skus[id] ? [] : `${skus[id]}${capacities.length > 1 ? ` for ${name}` : ''}`,
  );
  const money = (amount: number): string => formatRoundMoney(amount, cost.currency);
  const more = cost.monthly.total - today.monthly.total;
  const needsNoLicences =
    cost.monthly.licences < today.monthly.licences || (today.unknownViewers && !cost.unknownViewers);
  const licences = needsNoLicences ? ', and viewers then need no licences' : plusLicences(cost);
  const total = money(cost.monthly.total);
  const change =
    more === 0 ? 'at the same price' : `for ${money(Math.abs(more))} a month ${more > 0 ? 'more' : 'less'}`;
  const price = today.monthly.total > 0 ? `${change} (${total} in all${licences})` : `for ${total} a month${licences}`;
  const but = missed.length > 0 ? ` Even then, ${missedText(missed)}.` : '';
  return `${formatList(changes)} ${fitsText(facts, verbFor(changes, 'fits', 'fit'))}, ${price}.${but}`;
}

/** For the verdict `ok`. */
function calmText(facts: SimulationFacts): string {
  const { capacities, cost, calm, expectations, odds } = facts;
  if (!calm.anyRan) return 'No job runs in the time that is simulated.';
  const name = capacitiesText(capacities, facts);
  const risk = expectations.find(({ key, met }) => key === 'confidence' && !met);
  const missed = expectations.filter((each) => !each.met && each !== risk);
  const carries = `${name} ${verbFor(capacities, 'carries', 'carry')} the load`;
  if (risk) return `${name} cannot be relied on. ${riskText(odds!, wordExpectation(risk, cost.currency).limit)}`;
  if (missed.length > 0) return `${carries}, but ${missedText(missed)}.`;
  const price = `${formatRoundMoney(cost.monthly.total, cost.currency)} a month${plusLicences(cost)}`;
  const overage = calm.overageCuSeconds > 0 ? ' That takes overage: usage past the SKU, at a higher price.' : '';
  const waits = calm.queuedRuns > 0 ? ` ${plural(calm.queuedRuns, 'run has', 'runs have')} to queue.` : '';
  const chance = odds?.missed.length ? ` The figures are uncertain, though: ${troublesText(odds)}.` : '';
  if (isFactoryAlone(facts))
    return `It runs in Azure Data Factory and needs no capacity. That costs ${facts.notSimulated.length > 0 ? 'at least ' : ''}${price}, and no job fails.${waits}${chance}`;
  return `${name} ${fitsText(facts, verbFor(capacities, 'fits', 'fit'))}, at ${price}. Nothing is throttled (slowed or refused for overload), and no job fails.${overage}${waits}${chance}`;
}

export function summaryText(facts: SimulationFacts, remedy: RemedyFacts | undefined): string {
  const isOk = facts.verdict === 'ok';
  if (remedy?.code === 'broken' && !isOk) return brokenText(remedy, facts);
  const state = isOk ? calmText(facts) : troubleText(facts.findings, facts, remedy);
  if (!remedy) return state;
  if (remedy.code === 'fits') return `${state} ${fittingText(remedy, facts)}`;
  return remedy.code === 'risky' && !isOk
    ? `${state} A larger SKU ends that, but none is safe: even on the largest, ${troublesText(remedy.odds)}.`
    : `${state} No larger SKU mends that.`;
}
