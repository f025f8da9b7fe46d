import { readOption } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { parsePercent } from '../../scenario/units.ts';
import { type CommandDefinition, examples, formatOption, type ScenarioFlags, upTo, withWhatIf } from '../command.ts';
import { deliver } from '../print.ts';
import { withProgress } from '../progress.ts';

interface ForecastFlags extends ScenarioFlags {
  months: string;
  headroom: string;
  out?: string;
}

export const forecastCommand: CommandDefinition = (parent, host) =>
  withWhatIf(parent.command('forecast <file>'))
    .description('when the capacity is outgrown, what each month needs, and what to reserve')
    .option('--months <count>', `the last month, up to ${LIMITS.months}; month 0 is the start`, '18')
    .option('--headroom <percent>', "how far each month's load must be able to grow", '20%')
    .option('--out <file>', 'write the result to a file')
    .addOption(formatOption('table', 'json', 'markdown', 'html'))
    .addHelpText('after', examples('forecast estate.yaml --months 24', 'forecast estate.yaml --set growth.data=6%'))
    .action(async (file: string, options: ForecastFlags) => {
      const { forecast } = await import('../../planning/forecast/index.ts');
      const { wordForecast } = await import('../../report/wording/forecast.ts');
      const { forecastView } = await import('../../report/views/forecast.ts');
      const { about, loadScenario } = await import('../load.ts');
      const { guardOutputs } = await import('../overwrite.ts');
      guardOutputs({ inputs: [file], reports: [options.out] });
      const months = readOption('--months', options.months, upTo(LIMITS.months));
      const headroom = readOption('--headroom', options.headroom, parsePercent);
      const { scenario } = await loadScenario(host, file, options);
      const result = await withProgress(host, 'Months', (onProgress) =>
        about(file, () => forecast(scenario, { months, headroom, onProgress })),
      );
      await deliver(host, options, wordForecast(result), forecastView);
    });
