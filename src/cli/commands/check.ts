import { type CommandDefinition, collect } from '../command.ts';

export const checkCommand: CommandDefinition = (parent, host) =>
  parent
    .command('check')
    .description('fail a change that breaks an expectation or makes things worse')
    .whatIf()
    .argument('<paths...>', 'scenario files, folders or globs')
    .option('--baseline <file>', 'also compare with the results recorded in this file')
    .option('--update', 'record the results in the baseline, accepting any regression')
    .option('--tolerance <percent>', 'how far runtime, CU-s and utilization may rise over the baseline', '5%')
    .option('--allow-placeholders', 'pass scenarios that still have placeholders')
    .option('--exclude <path>', 'leave out this file, folder or glob; may be repeated', collect)
    .formats('table', 'json', 'markdown', 'junit', 'github')
    .out()
    .option('--json <file>', 'also write it as JSON')
    .option('--markdown <file>', 'also write it as Markdown, for a pull request')
    .option('--junit <file>', 'also write it as JUnit XML')
    .addHelpText('after', '\nExit codes: 0 passed, 1 an expectation broke or a result regressed, 2 bad input.')
    .examples(
      'check scenarios',
      'check scenarios --baseline baseline.json --update',
      'check scenarios --baseline baseline.json --junit fabplan.xml',
    )
    .action(async (paths, options) => (await import('../gate/run.ts')).runCheck(host, paths, options));
