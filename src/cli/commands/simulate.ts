import { readOption } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Odds } from '../../result/odds.ts';
import type { Result } from '../../result/simulation.ts';
import type { SimulateOptions } from '../../simulation/simulate.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { type CommandDefinition, examples, formatOption, type ScenarioFlags, upTo, withWhatIf } from '../command.ts';
import { displayOf, type Host } from '../host.ts';
import { render } from '../print.ts';
import { withProgress } from '../progress.ts';

export const simulateCommand: CommandDefinition = (parent, host) =>
  withWhatIf(parent.command('simulate <file>'))
    .description('what happens, when and why')
    .option('--out <file>', 'write the result to a file')
    .option('--timeline <csv>', 'also write a row for each 30-second timepoint')
    .option('--trials <count>', 'sample the ranges this many times, and report the odds')
    .option('--seed <seed>', 'the seed of the trials', '1')
    .option('--workers <count>', 'threads for the trials; the result is the same for any number')
    .addOption(formatOption('table', 'json', 'markdown', 'html'))
    .addHelpText(
      'after',
      examples(
        'simulate nightly.yaml --sku F8',
        'simulate nightly.yaml --trials 1000',
        'simulate nightly.yaml --format html --out report.html',
      ),
    )
    .action((file, options) => run(host, file, options));

interface SimulateFlags extends ScenarioFlags {
  out?: string;
  timeline?: string;
  trials?: string;
  seed: string;
  workers?: string;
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
  host: Host,
  scenario: Scenario,
  count: number,
  seed: string,
  threads: number | undefined,
): Promise<Odds> {
  const { trialsOf } = await import('../../simulation/confidence.ts');
  const { oddsOf } = await import('../../simulation/odds.ts');
  const { runTrials } = await import('../trial-pool.ts');
  const trials = trialsOf(scenario, count, seed);
  return oddsOf(trials, await withProgress(host, 'Trials', (report) => runTrials(trials, threads, report)));
}

async function run(host: Host, file: string, options: SimulateFlags): Promise<void> {
  const { guardOutputs } = await import('../overwrite.ts');
  const { about, loadScenario } = await import('../load.ts');
  const { simulateView } = await import('../../report/views/simulate.ts');
  const { out, timeline } = options;
  guardOutputs({ inputs: [file], reports: [out, timeline] });

  const trials = readOption('--trials', options.trials, upTo(LIMITS.trials));
  const threads = readOption('--workers', options.workers, upTo(64));

  const { scenario, beforeSku } = await loadScenario(host, file, options);
  const { seed } = options;
  const odds =
    trials === undefined ? undefined : await about(file, () => oddsFor(host, scenario, trials, seed, threads));
  const needs = { ...CHART_DATA[options.format], seed, odds, remedy: options.format !== 'json' };
  const result = await withProgress(host, 'Simulating', (onProgress) =>
    about(file, () => simulateWithTimeline(scenario, { ...needs, onProgress }, timeline)),
  );
  const text =
    options.format === 'html'
      ? await (await import('../../what-if/page.ts')).pageWithWhatIf(result, { beforeSku, scenario, options, needs })
      : await render(
          result,
          simulateView,
          options.format,
          displayOf(host, out === undefined ? host.stdout : undefined),
        );
  if (out === undefined) host.stdout.write(text);
  else (await import('../write.ts')).writeFile(out, text);
  for (const written of [out, timeline]) if (written) host.stderr.write(`Wrote ${written}\n`);
}
