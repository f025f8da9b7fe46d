import { RULE_SET_NAMES } from '../../fabric/rules.ts';
import type { DopQuestion } from '../../planning/dop/index.ts';
import { chosen } from '../../scenario/suggest.ts';
import type { CommandDefinition } from '../command.ts';
import { deliver } from '../print.ts';

export const dopCommand: CommandDefinition = (parent, host) =>
  parent
    .command('dop')
    .description('how many notebooks can run at once')
    .option('--sku <sku>', 'F2 to F8192, P1 to P5, Trial or FTL4')
    .option('--nodes <count>', "the pool's nodes, or a range such as 1-10")
    .option('--size <size>', 'small, medium, large, xlarge or xxlarge')
    .option('--want <count>', 'list the pools, and the smallest SKU, that give this DOP')
    .option('--reserve <count>', 'keep room for this many ad-hoc notebooks')
    .option('--rules <rules>', 'current or classic; the answer shows both either way')
    .formats('table', 'json')
    .examples('dop --sku F64 --nodes 2 --size small', 'dop --sku F64 --want 10 --reserve 2')
    .action(async (options: DopQuestion & { format: string; rules?: string }) => {
      const { dop } = await import('../../planning/dop/index.ts');
      const { wordDop } = await import('../../report/wording/dop.ts');
      const { dopView } = await import('../../report/views/dop.ts');
      if (options.rules !== undefined) chosen('rule set', options.rules, RULE_SET_NAMES);
      await deliver(host, options, wordDop(dop(options)), dopView);
    });
