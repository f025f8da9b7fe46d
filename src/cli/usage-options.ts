import { collect, type FabplanCommand } from './command.ts';

/** The options that settle how usage exports are read. They arrive as `UsageOptions`. */
export const addUsageOptions = (command: FabplanCommand): FabplanCommand =>
  command
    .choice('--date-order <order>', 'how to read a date such as 3/4/2027', ['dmy', 'mdy'])
    .choice('--decimal <mark>', 'how to read a number such as 1.234', ['point', 'comma'])
    .option('--encoding <name>', 'of text files that are not UTF-8, such as windows-1252')
    .option('--capacity <name or id>', 'a capacity to read, if the usage is of several', collect)
    .option(
      '--column <name=header>',
      'a column under another header, such as "Total CU (s)=CU"; may be repeated',
      collect,
    )
    .choice('--class <class>', 'the class of operations whose columns do not tell', ['background', 'interactive'])
    .option('--period <duration>', 'the time that undated item totals cover, such as 14d')
    .option('--allow-truncated', 'use an export that was cut off at its row limit, or falls short of its own total');
