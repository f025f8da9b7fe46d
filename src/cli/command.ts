/** What commands share. Each loads what is heavy with `import()` when it runs, to keep start-up short. */

import { Command, InvalidArgumentError, Option } from 'commander';
import { formatNumber } from '../base/format.ts';
import { readOption, refuse } from '../base/input-error.ts';
import type { WhatIf } from '../scenario/edit.ts';
import { parseConfidence, parsePercent, parseWhole } from '../scenario/units.ts';
import type { Host } from './host.ts';

export interface ScenarioFlags extends WhatIf {
  format: string;
  out?: string;
}

export type CommandDefinition = (parent: FabplanCommand, host: Host) => void;

export const collect = (value: string, previous: string[] = []): string[] => [...previous, value];

/** Reads a count from 1 to `most`. */
export const upTo =
  (most: number) =>
  (typed: string): number => {
    const count = parseWhole(typed);
    return count >= 1 && count <= most ? count : refuse(`Use 1 to ${formatNumber(most)}, which is fabplan's limit.`);
  };

/** A command with the kinds of option that several have. */
export class FabplanCommand extends Command {
  override createCommand(name?: string): FabplanCommand {
    return new FabplanCommand(name);
  }

  /** An option that arrives as `parse` reads it. `usual` is its default, as a user would type it. */
  parsed(flags: string, description: string, parse: (typed: string) => unknown, usual?: string): this {
    const option = new Option(flags, description);
    if (usual) option.default(parse(usual), `"${usual}"`);
    return this.addOption(option.argParser((typed) => readOption(option.long!, typed, parse)));
  }

  choice(flags: string, description: string, values: readonly string[], usual?: string): this {
    return this.addOption(new Option(flags, description).choices(values).default(usual));
  }

  /** The first is the default. */
  formats(...formats: string[]): this {
    const parse = (typed: string): string => {
      if (formats.includes(typed.toLowerCase())) return typed.toLowerCase();
      throw new InvalidArgumentError(`Use one of ${formats.join(', ')}.`);
    };
    const option = new Option('--format <format>', 'how to print the result');
    return this.addOption(option.choices(formats).argParser(parse).default(formats[0]));
  }

  out(): this {
    return this.option('--out <file>', 'write the result to a file');
  }

  whatIf(): this {
    return this.option('--sku <sku>', "use this SKU in place of the file's")
      .option('--rules <rules>', 'use the current or the classic rules')
      .option('--set <path=value>', 'change one value, such as jobs.ingest.cron="0 3 * * *"; may be repeated', collect);
  }

  /** `load` says which load it is for. */
  headroom(load: string): this {
    return this.parsed('--headroom <percent>', `how far ${load} must be able to grow`, parsePercent, '20%');
  }

  confidence(): this {
    return this.parsed('--confidence <percent>', 'the share of sampled trials that must meet expect', parseConfidence);
  }

  examples(...lines: string[]): this {
    const heading = lines.length > 1 ? 'Examples' : 'Example';
    return this.addHelpText('after', `\n${heading}:\n${lines.map((line) => `  fabplan ${line}`).join('\n')}`);
  }
}
