import { refuseFile } from '../../base/input-error.ts';
import { type CommandDefinition, examples, formatOption, type ScenarioFlags, withWhatIf } from '../command.ts';
import { print } from '../print.ts';
import { withProgress } from '../progress.ts';

const SHARED_VALUES =
  'Nothing was written: the values come from an anchor that others share, or from the workspace. Make the edits by hand.';

export const adviseCommand: CommandDefinition = (parent, host) =>
  withWhatIf(parent.command('advise <file>'))
    .description('what to change, each edit simulated')
    .option('--write', 'apply the best combination to the file')
    .addOption(formatOption('table', 'json'))
    .addHelpText('after', examples('advise nightly.yaml --sku F4'))
    .action(async (file: string, options: ScenarioFlags & { write?: boolean }) => {
      const { advise } = await import('../../planning/advise/index.ts');
      const { wordAdvice } = await import('../../report/wording/advice.ts');
      const { adviseView } = await import('../../report/views/advise.ts');
      const { replaceText } = await import('../write.ts');
      const { about, loadScenario } = await import('../load.ts');
      const loaded = await loadScenario(host, file, options);
      const { advice, rewritten } = await withProgress(host, 'Edits', (report) =>
        about(file, () => advise(loaded, report)),
      );
      if (options.write && rewritten !== undefined) {
        replaceText(file, loaded.text, rewritten);
        advice.written = true;
      }
      await print(host, options.format, wordAdvice(advice), adviseView);
      if (options.write && advice.combination && !advice.written) refuseFile(file, SHARED_VALUES);
    });
