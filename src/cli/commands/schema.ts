import { toJson } from '../../report/json.ts';
import type { CommandDefinition } from '../command.ts';

export const schemaCommand: CommandDefinition = (parent, host) =>
  parent
    .command('schema')
    .description("print the scenario's JSON Schema, for editors")
    .formats('json')
    .examples('schema > fabplan.schema.json')
    .action(async () => {
      const { jsonSchema } = await import('../../workloads/json-schema.ts');
      host.stdout.write(toJson(jsonSchema()));
    });
