import { readOption, refuse } from '../../base/input-error.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { toJson } from '../../report/json.ts';
import { commandFor } from '../../report/views/phrases.ts';
import type { SizingInputs } from '../../scenario/medallion.ts';
import { chosen } from '../../scenario/suggest.ts';
import { parsePercent, parseSize, parseWhole } from '../../scenario/units.ts';
import type { CommandDefinition } from '../command.ts';

type SizingFlags = Partial<Record<keyof SizingInputs, string>>;

const positive =
  (parse: (typed: string) => number, most = Number.POSITIVE_INFINITY, mostText = String(most)) =>
  (typed: string): number => {
    const value = parse(typed) || refuse('This must be more than 0.');
    return value <= most ? value : refuse(`The most is ${mostText}.`);
  };

async function medallionFor(flags: SizingFlags): Promise<string> {
  const { INGESTION_ENGINES, medallionScenario, STORAGE_MODES, TRANSFORM_ENGINES } = await import(
    '../../scenario/medallion.ts'
  );
  return medallionScenario({
    data: readOption('--data', flags.data, positive(parseSize)),
    tables: readOption('--tables', flags.tables, positive(parseWhole, FABRIC_LIMITS.forEachItems)),
    change: readOption('--change', flags.change, positive(parsePercent, 1, '100%')),
    model: readOption('--model', flags.model, positive(parseSize)),
    viewers: readOption('--viewers', flags.viewers, parseWhole),
    ingest: readOption('--ingest', flags.ingest, (typed) => chosen('engine', typed, INGESTION_ENGINES)),
    transform: readOption('--transform', flags.transform, (typed) => chosen('engine', typed, TRANSFORM_ENGINES)),
    mode: readOption('--mode', flags.mode, (typed) => chosen('storage mode', typed, STORAGE_MODES)),
  });
}

export const initCommand: CommandDefinition = (parent, host) =>
  parent
    .command('init')
    .description('write a commented scenario: a starter, or one for your sizes')
    .argument('[file]', 'where to write it; - prints it', 'scenario.yaml')
    .option('--data <size>', 'the source data, uncompressed')
    .option('--tables <count>', 'how many tables it has')
    .option('--change <percent>', 'the share of it that is new or changed each day')
    .option('--model <size>', "the semantic model's size in memory")
    .option('--viewers <count>', 'how many people read reports')
    .option('--ingest <engine>', 'copy (the default), copy-job, dataflow or notebook')
    .option('--transform <engine>', 'notebook (the default), python-notebook or warehouse')
    .option('--mode <mode>', 'the storage mode of the model: import (the default) or direct-lake')
    .option('--force', 'replace the file if it exists')
    .formats('table', 'json')
    .examples('init nightly.yaml', 'init new.yaml --data 400GB --tables 120 --change 2% --model 6GB --viewers 150')
    .action(async (file: string, { force, format, ...flags }: SizingFlags & { force?: boolean; format: string }) => {
      const { STARTER } = await import('../../scenario/starter.ts');
      const { writeFile } = await import('../write.ts');
      const { guardOutputs } = await import('../overwrite.ts');
      const isSized = Object.keys(flags).length > 0;
      const text = isSized ? await medallionFor(flags) : STARTER;
      if (file === '-') {
        host.stdout.write(text);
        return;
      }
      guardOutputs({ sources: [file], force });
      writeFile(file, text);
      const next = isSized
        ? `Read its guesses, then run: ${commandFor('size', file)}`
        : `Edit it, then run: ${commandFor('simulate', file)}`;
      host.stdout.write(format === 'json' ? toJson({ schemaVersion: 1, file }) : `Wrote ${file}. ${next}\n`);
    });
