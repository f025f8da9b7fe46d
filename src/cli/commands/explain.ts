import type { CommandDefinition, ScenarioFlags } from '../command.ts';
import { deliver } from '../print.ts';

export const explainCommand: CommandDefinition = (parent, host) =>
  parent
    .command('explain <file> <job>')
    .description('the arithmetic behind a job, and its load on each engine')
    .whatIf()
    .formats('table', 'json')
    .examples('explain nightly.yaml ingest', 'explain nightly.yaml ingest/orders')
    .action(async (file: string, job: string, options: ScenarioFlags) => {
      const { explain } = await import('../../planning/explain/index.ts');
      const { wordExplanation } = await import('../../report/wording/explanation.ts');
      const { explainView } = await import('../../report/views/explain.ts');
      const { loadScenario } = await import('../load.ts');
      const { scenario, step } = await loadScenario(host, file, options);
      const facts = await step('Engines', (report) => explain(scenario, job, report));
      await deliver(host, options, wordExplanation(facts), explainView);
    });
