import { refuseFile } from '../../base/input-error.ts';
import type { CommandDefinition, ScenarioFlags } from '../command.ts';
import { deliver } from '../print.ts';

const SHARED_VALUES =
  'Nothing was written: the values come from an anchor that others share, or from the workspace. Make the edits by hand.';

export const adviseCommand: CommandDefinition = (parent, host) =>
  parent
    .command('advise <file>')
    .description('what to change, each edit simulated')
    .whatIf()
    .option('--write', 'apply the best combination to the file')
    .formats('table', 'json')
    .examples('advise nightly.yaml --sku F4')
    .action(async (file: string, options: ScenarioFlags & { write?: boolean }) => {
      const { advise } = await import('../../planning/advise/index.ts');
      const { wordAdvice } = await import('../../report/wording/advice.ts');
      const { adviseView } = await import('../../report/views/advise.ts');
      const { replaceText } = await import('../write.ts');
      const { loadScenario } = await import('../load.ts');
      const loaded = await loadScenario(host, file, options);
      const { advice, rewritten } = await loaded.step('Edits', (report) => advise(loaded, report));
      if (options.write && rewritten !== undefined) {
        replaceText(file, loaded.text, rewritten);
        advice.written = true;
      }
      await deliver(host, options, wordAdvice(advice), adviseView);
      if (options.write && advice.combination && !advice.written) refuseFile(file, SHARED_VALUES);
    });
