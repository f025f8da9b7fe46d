import { type CaveatFacts, codeOf, type Finding, type ItemFacts, type SimulationFacts } from '../../result/facts.ts';
import type { RemedyFacts } from '../../result/remedy.ts';
import type { Caveat, ItemResult, Remedy, Result, VerdictReason } from '../../result/simulation.ts';
import { wordExpectation } from './expectations.ts';
import { noteText, reasonText, wordBlocker } from './reasons.ts';
import { summaryText } from './summary.ts';
import { causeText, findingText, whyText } from './verdict.ts';

function wordItem<T extends ItemFacts>(item: T): Omit<T, keyof ItemFacts> & ItemResult {
  const { reasons, activities, queries, blockers, ...figures } = item;
  return {
    ...figures,
    reasons: reasons.map(({ reason, ...count }) => ({
      code: reason.code,
      message: reasonText(reason),
      outcome: reason.outcome,
      ...count,
    })),
    ...(blockers && { blockers: blockers.map(wordBlocker) }),
    ...(activities && { activities: activities.map(wordItem) }),
    ...(queries && { queries: queries.map(wordItem) }),
  } as never;
}

export const wordNotes = (notes: SimulationFacts['notes']): Result['notes'] =>
  notes.map(({ job, capacity, note }) => ({ code: note.code, message: noteText(note), job, capacity }));

export const wordCaveat = ({ code, judgement: { verdict, calm } }: CaveatFacts): Caveat => ({
  code,
  verdict,
  message: `Microsoft says that Fabric may spread the usage of a large query over up to 64 minutes. If it does, the verdict on ${calm.sku} is ${verdict}. Every real reading found shows 5 minutes, so that is assumed.`,
});

const wordFinding = (finding: Finding): VerdictReason => ({
  code: codeOf(finding),
  capacity: finding.capacity,
  ...(finding.kind === 'failure' && {
    path: finding.path,
    runs: finding.runs,
    outcome: finding.reason.outcome,
    why: whyText(finding),
  }),
  message: findingText(finding),
});

const wordRemedy = (remedy: RemedyFacts): Remedy => ({
  code: remedy.code,
  ...(remedy.code === 'fits' && { skus: remedy.skus, monthlyCost: remedy.cost.monthly.total }),
  ...(remedy.code === 'broken' && { reasons: remedy.findings.map(wordFinding) }),
});

export function wordSimulation(facts: SimulationFacts, remedy?: RemedyFacts): Result {
  const { findings, calm: _, seconds: __, overall: ___, expectations, caveats, notes, jobs, ...figures } = facts;
  return {
    ...figures,
    summary: summaryText(facts, remedy),
    remedy: remedy && wordRemedy(remedy),
    cause: causeText(facts),
    reasons: findings.map(wordFinding),
    expectations: expectations.map((each) => wordExpectation(each, facts.cost.currency, causeText(facts))),
    caveats: caveats.map(wordCaveat),
    notes: wordNotes(notes),
    jobs: jobs.map(({ schedule: _, ...job }) => wordItem(job)),
  };
}
