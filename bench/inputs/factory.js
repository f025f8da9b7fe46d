// Makes up an Azure Data Factory: pipelines that look up tables and copy each, with a daily trigger for each.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg } from 'd3-random';

const to = (referenceName, type) => ({ referenceName, type });

/** Each is its kind, its name and its properties. */
function resourcesOf(pipelines, seed) {
  const random = randomLcg(seed);
  const below = (limit) => Math.floor(random() * limit);
  const load = (index) => {
    const copy = {
      name: 'copy',
      type: 'Copy',
      typeProperties: { source: { type: 'AzureSqlSource' }, sink: { type: 'ParquetSink' } },
      inputs: [to(`table ${index}`, 'DatasetReference')],
      outputs: [to('files', 'DatasetReference')],
    };
    const items = { type: 'Expression', value: "@activity('tables').output.value" };
    const activities = [
      { name: 'tables', type: 'Lookup', typeProperties: { dataset: copy.inputs[0] } },
      {
        name: 'each table',
        type: 'ForEach',
        dependsOn: [{ activity: 'tables', dependencyConditions: ['Succeeded'] }],
        typeProperties: { items, batchCount: 1 + below(10), activities: [copy] },
      },
    ];
    const schedule = { hours: [below(24)], minutes: [below(60)] };
    const trigger = {
      type: 'ScheduleTrigger',
      runtimeState: 'Started',
      pipelines: [{ pipelineReference: to(`load ${index}`, 'PipelineReference') }],
      typeProperties: { recurrence: { frequency: 'Day', interval: 1, startTime: '2026-01-01T00:00:00Z', schedule } },
    };
    return [
      ['dataset', `table ${index}`, { type: 'AzureSqlTable', linkedServiceName: to('sql', 'LinkedServiceReference') }],
      ['pipeline', `load ${index}`, { activities }],
      ['trigger', `daily ${index}`, trigger],
    ];
  };
  return [
    ['linkedService', 'sql', { type: 'AzureSqlDatabase' }],
    ['linkedService', 'lake', { type: 'AzureBlobFS' }],
    ['dataset', 'files', { type: 'Parquet', linkedServiceName: to('lake', 'LinkedServiceReference') }],
    ...Array.from({ length: pipelines }, (_, index) => load(index)).flat(),
  ];
}

/** As Git holds it. */
export function writeFactory(dir, pipelines, seed) {
  for (const [kind, name, properties] of resourcesOf(pipelines, seed)) {
    mkdirSync(join(dir, kind), { recursive: true });
    writeFileSync(join(dir, kind, `${name}.json`), JSON.stringify({ name, properties }, null, 2));
  }
}

/** As publishing writes it. */
export function writeTemplate(file, pipelines, seed) {
  const resources = resourcesOf(pipelines, seed).map(([kind, name, properties]) => ({
    name: `[concat(parameters('factoryName'), '/${name}')]`,
    type: `Microsoft.DataFactory/factories/${kind}s`,
    properties,
  }));
  const parameters = { factoryName: { type: 'string', defaultValue: 'factory' } };
  writeFileSync(file, JSON.stringify({ parameters, resources }, null, 2));
}
