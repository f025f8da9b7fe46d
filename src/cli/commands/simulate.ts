import { LIMITS } from '../../base/limits.ts';
import type { Odds } from '../../result/odds.ts';
import type { Result } from '../../result/simulation.ts';
import type { SimulateOptions } from '../../simulation/simulate.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { type CommandDefinition, type ScenarioFlags, upTo } from '../command.ts';
import type { Host } from '../host.ts';
import { deliver, deliverText } from '../print.ts';
import type { ReportProgress } from '../progress.ts';

export const simulateCommand: CommandDefinition = (parent, host) =>
  parent
    .command('simulate <file>')
    .description('what happens, when and why')
    .whatIf()
    .out()
    .option('--timeline <csv>', 'also write a row for each 30-second timepoint')
    .parsed('--trials <count>', 'sample the ranges this many times, and report the odds', upTo(LIMITS.trials))
    .option('--seed <seed>', 'the seed of the trials', '1')
    .parsed('--workers <count>', 'threads for the trials; the result is the same for any number', upTo(64))
    .formats('table', 'json', 'markdown', 'html')
    .examples(
      'simulate nightly.yaml --sku F8',
      'simulate nightly.yaml --trials 1000',
      'simulate nightly.yaml --format html --out report.html',
    )
    .action((file, options) => run(host, file, options));

interface SimulateFlags extends ScenarioFlags {
  timeline?: string;
  trials?: number;
  seed: string;
  workers?: number;
}

/** What each format's charts need the simulation to record. */
const CHART_DATA: Record<string, SimulateOptions> = {
  table: { points: 1024, outline: true },
  html: { points: 8192, spans: true },
};

async function simulateWithTimeline(
  scenario: Scenario,
  needs: SimulateOptions,
  timeline: string | undefined,
): Promise<Result> {
  const { simulate } = await import('../../library/simulate.ts');
  if (timeline === undefined) return simulate(scenario, needs);
  const { writeSlowly } = await import('../write.ts');
  const { timelineHeader, timelineRow } = await import('../../report/timeline-csv.ts');
  return writeSlowly(timeline, (write) => {
    write(timelineHeader(scenario.capacities.length > 1));
    return simulate(scenario, { ...needs, onTimepoint: (row) => write(timelineRow(row)) });
  });
}

async function oddsFor(
  scenario: Scenario,
  { trials: count, seed, workers }: SimulateFlags,
  report: ReportProgress,
): Promise<Odds> {
  const { trialsOf } = await import('../../simulation/confidence.ts');
  const { oddsOf } = await import('../../simulation/odds.ts');
  const { runTrials } = await import('../trial-pool.ts');
  const trials = trialsOf(scenario, count!, seed);
  return oddsOf(trials, await runTrials(trials, workers, report));
}

async function run(host: Host, file: string, options: SimulateFlags): Promise<void> {
  const { loadScenario } = await import('../load.ts');
  const { simulateView } = await import('../../report/views/simulate.ts');
  const { format, out, timeline, seed } = options;
  const { scenario, beforeSku, step } = await loadScenario(host, file, options);
  const odds = options.trials ? await step('Trials', (report) => oddsFor(scenario, options, report)) : undefined;
  const needs = { ...CHART_DATA[format], seed, odds, remedy: format !== 'json' };
  const result = await step('Simulating', (onProgress) =>
    simulateWithTimeline(scenario, { ...needs, onProgress }, timeline),
  );
  if (format === 'html') {
    const { pageWithWhatIf } = await import('../../what-if/page.ts');
    await deliverText(host, out, await pageWithWhatIf(result, { beforeSku, scenario, options, needs }));
  } else await deliver(host, options, result, simulateView);
  if (timeline) host.stderr.write(`Wrote ${timeline}\n`);
}
