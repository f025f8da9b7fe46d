import { readOption } from '../../base/input-error.ts';
import { toJson } from '../../report/json.ts';
import { parseDuration, parseWhole } from '../../scenario/units.ts';
import type { CommandDefinition } from '../command.ts';
import { deliver } from '../print.ts';

export const partitionCommand: CommandDefinition = (parent, host) =>
  parent
    .command('partition')
    .description('time ranges for a ForEach to copy')
    .requiredOption('--start <time>', 'the first moment of the data, such as 2024-01-01T00:00')
    .requiredOption('--end <time>', 'the moment after the last')
    .requiredOption(
      '--interval <duration>',
      "a range's length, such as 01.12:05:02 or 6h; with --page-size, the time between two rows",
    )
    .option('--page-size <rows>', 'for a paged REST source: the rows of one page')
    .formats('table', 'json', 'items')
    .examples('partition --start 2024-01-01 --end 2024-02-01 --interval 01.12:05:02')
    .action(async (options: Record<'start' | 'end' | 'interval' | 'format', string> & { pageSize?: string }) => {
      const { partition } = await import('../../planning/partition/index.ts');
      const { partitionView } = await import('../../report/views/partition.ts');
      const { parseDateTime } = await import('../../scenario/time.ts');
      const result = partition({
        start: readOption('--start', options.start, parseDateTime),
        end: readOption('--end', options.end, parseDateTime),
        interval: readOption('--interval', options.interval, parseDuration),
        pageSize: readOption('--page-size', options.pageSize, parseWhole),
      });
      if (options.format === 'items') host.stdout.write(toJson(result.ranges));
      else await deliver(host, options, result, partitionView);
    });
