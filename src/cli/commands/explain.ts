import { type CommandDefinition, examples, formatOption, type ScenarioFlags, withWhatIf } from '../command.ts';
import { print } from '../print.ts';
import { withProgress } from '../progress.ts';

export const explainCommand: CommandDefinition = (parent, host) =>
  withWhatIf(parent.command('explain <file> <job>'))
    .description('the arithmetic behind a job, and its load on each engine')
    .addOption(formatOption('table', 'json'))
    .addHelpText('after', examples('explain nightly.yaml ingest', 'explain nightly.yaml ingest/orders'))
    .action(async (file: string, job: string, options: ScenarioFlags) => {
      const { explain } = await import('../../planning/explain/index.ts');
      const { wordExplanation } = await import('../../report/wording/explanation.ts');
      const { explainView } = await import('../../report/views/explain.ts');
      const { about, loadScenario } = await import('../load.ts');
      const { scenario } = await loadScenario(host, file, options);
      const facts = await withProgress(host, 'Engines', (report) => about(file, () => explain(scenario, job, report)));
      await print(host, options.format, wordExplanation(facts), explainView);
    });
