import { LIMITS } from '../../base/limits.ts';
import { type CommandDefinition, type ScenarioFlags, upTo } from '../command.ts';
import { deliver } from '../print.ts';

export const forecastCommand: CommandDefinition = (parent, host) =>
  parent
    .command('forecast <file>')
    .description('when the capacity is outgrown, what each month needs, and what to reserve')
    .whatIf()
    .parsed(
      '--months <count>',
      `the last month, up to ${LIMITS.months}; month 0 is the start`,
      upTo(LIMITS.months),
      '18',
    )
    .headroom("each month's load")
    .out()
    .formats('table', 'json', 'markdown', 'html')
    .examples('forecast estate.yaml --months 24', 'forecast estate.yaml --set growth.data=6%')
    .action(async (file: string, options: ScenarioFlags & { months: number; headroom: number }) => {
      const { forecast } = await import('../../planning/forecast/index.ts');
      const { wordForecast } = await import('../../report/wording/forecast.ts');
      const { forecastView } = await import('../../report/views/forecast.ts');
      const { loadScenario } = await import('../load.ts');
      const { scenario, step } = await loadScenario(host, file, options);
      const result = await step('Months', (onProgress) => forecast(scenario, { ...options, onProgress }));
      await deliver(host, options, wordForecast(result), forecastView);
    });
