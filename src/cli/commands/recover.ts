import type { RecoverQuestion } from '../../planning/recover/question.ts';
import type { CommandDefinition } from '../command.ts';
import { deliver } from '../print.ts';

export const recoverCommand: CommandDefinition = (parent, host) =>
  parent
    .command('recover')
    .description('throttled now: the time and cost of each way out')
    .requiredOption('--sku <sku>', 'the throttled capacity')
    .option('--background-rejection <percent>', 'the reading of the 24-hour gauge')
    .option('--interactive-rejection <percent>', 'the 60-minute gauge, at the same timepoint')
    .option('--interactive-delay <percent>', 'the 10-minute gauge, at the same timepoint')
    .option('--used <cu-seconds>', 'in place of gauges: what one job that has just ended used')
    .option('--over <duration>', 'how long that job ran')
    .option('--load <percent>', 'the background load that was there before and goes on, as a share of the SKU')
    .option('--price <amount>', 'your pay-as-you-go price of a CU-hour')
    .option('--currency <code>', 'the currency of that price')
    .formats('table', 'json')
    .examples(
      'recover --sku F64 --background-rejection 250',
      'recover --sku F64 --interactive-delay 218 --interactive-rejection 136 --background-rejection 83',
      'recover --sku F8 --used 1426222 --over 17h',
    )
    .action(async (options: RecoverQuestion & { format: string }) => {
      const { recover } = await import('../../planning/recover/index.ts');
      const { wordRecovery } = await import('../../report/wording/recover.ts');
      const { recoverView } = await import('../../report/views/recover.ts');
      await deliver(host, options, wordRecovery(recover(options)), recoverView);
    });
