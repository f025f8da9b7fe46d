import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fabplan } from '../../support.js';
import { activity, dataflow, item, mashup, pipeline, schedule, tryImport } from './support.js';

const holds = (arbitrary, check, numRuns = 25) => fc.assert(fc.property(arbitrary, check), { seed: 6, numRuns });

const junk = fc.jsonValue({ maxDepth: 1 });
const or = (...values) => fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...values) }, junk);
const some = (shape) => fc.record(shape, { requiredKeys: [] });
const name = fc.oneof(
  or('a', 'b', 'a/b', 'default', 'placeholder', '__proto__', 'type', ''),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const count = or(0, 1, 3, 51, 1e9, '4', '@x', { value: '@pipeline().parameters.n', type: 'Expression' });
const id = or('id-p', 'id-q', 'id-n', 'id-d', '@x');
const timeout = or('0.00:00:01', '9.00:00:00', '0.00:00:00', '@x');

const { activities } = fc.letrec((tie) => ({
  activities: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'list' },
    fc.constant([]),
    fc.array(tie('one'), { maxLength: 4, depthIdentifier: 'list' }),
    fc.array(tie('one'), { minLength: 1, maxLength: 2 }),
  ),
  one: fc.record({
    name,
    type: or(
      ...'ForEach Until IfCondition Switch Wait Fail Copy Script InvokePipeline TridentNotebook RefreshDataflow InvokeCopyJob'.split(
        ' ',
      ),
    ),
    state: or('Active', 'Active', 'Active', 'Inactive'),
    onInactiveMarkAs: or('Failed', 'Skipped'),
    dependsOn: fc.array(some({ activity: name, dependencyConditions: fc.array(or('Failed', 'Completed')) }), {
      maxLength: 2,
    }),
    policy: some({ timeout, retry: or(0, 2, '@x'), retryIntervalInSeconds: count }),
    typeProperties: some({
      activities: tie('activities'),
      ifTrueActivities: tie('activities'),
      cases: fc.array(some({ value: name, activities: tie('activities') }), { maxLength: 2 }),
      ...{
        items: or([1, 2], '@range(0,3)'),
        batchCount: count,
        waitTimeInSeconds: count,
        parallelCopies: count,
        timeout,
      },
      ...{
        pipelineId: id,
        notebookId: id,
        dataflowId: id,
        sessionTag: name,
        waitOnCompletion: or(false),
        source: junk,
      },
    }),
  }),
}));

/** Either the import is refused as bad input, or what it wrote simulates. Gives the import's exit code. */
async function outcome(files, ...options) {
  const { code, stderr, file } = await tryImport(files, ...options);
  expect([0, 2], stderr).toContain(code);
  if (code === 0)
    expect(await fabplan(['simulate', file, '--set', 'horizon=1h', '--set', 'startEmpty=true'])).toMatchObject({
      code: 0,
      stderr: '',
    });
  return code;
}

test('any activities import and simulate, whole or linked', () =>
  holds(fc.tuple(activities, activities, fc.subarray(['--link'])), async ([first, second, options]) => {
    const files = {
      ...pipeline('p', first),
      ...pipeline('q', second),
      ...item('Notebook', 'n'),
      ...item('Dataflow', 'd'),
    };
    expect(await outcome(files, ...options)).toBe(0);
  }));

test('any schedule imports and simulates', () => {
  const date = or('2027-03-01T00:30:00', '0001-01-01T00:00:00', '9999-12-31T23:59:59.9999999Z', '2026-01-01');
  const configuration = fc.record({
    type: or('Cron', 'Daily', 'Weekly', 'Monthly'),
    interval: count,
    recurrence: count,
    times: fc.array(or('00:00', '24:00', '7:05', '23:59:59'), { maxLength: 3 }),
    weekdays: fc.array(or('Sunday', 'monday'), { maxLength: 2 }),
    occurrence: some({
      occurrenceType: or('OrdinalWeekday'),
      dayOfMonth: count,
      weekIndex: or('Fifth'),
      weekday: or('Friday'),
    }),
    startDateTime: date,
    endDateTime: date,
    localTimeZoneId: or('UTC', 'Nepal Standard Time'),
  });
  return holds(configuration, async (each) => {
    expect(await outcome(pipeline('p', [], schedule(each)))).toBe(0);
  });
});

test('any Power Query imports and simulates', () => {
  const calls = [
    'Table.AddColumn',
    'Table.ExpandTableColumn',
    'Csv.Document',
    'Sql.Database',
    'AzureStorage.Blobs',
    'a',
  ];
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', '@c', '#"x y"', '"t"', '[Content]', '1', '...'),
      fc
        .tuple(fc.constantFrom(...calls), fc.array(tie('value'), { maxLength: 3 }))
        .map(([call, args]) => `${call}(${args})`),
      fc.tuple(tie('value'), tie('value')).map(([step, body]) => `let b = ${step} in ${body}`),
      tie('value').map((body) => `(each ${body})[Content]`),
    ),
  }));
  const members = fc.tuple(value, value, value, fc.subarray(['a', 'b', 'c']), fc.constantFrom('', '', '', '"', ')'));
  return holds(members, async ([a, b, c, unstaged, slip]) => {
    const text = mashup(`shared a = ${a}; shared b = ${b}${slip}; shared c = ${c};`);
    expect(await outcome(dataflow('d', text, unstaged))).toBe(0);
  });
});

test('any content of any file gives a scenario or an input error', () => {
  const parts =
    '.platform .schedules pipeline-content.json mashup.pq queryMetadata.json copyjob-content.json notebook-content.py notebook-content.ipynb SparkJobDefinitionV1.json Setting/Sparkcompute.yml deployment_order.json';
  const keys = fc.constantFrom(
    'properties',
    'activities',
    'schedules',
    'metadata',
    'config',
    'queriesMetadata',
    'cells',
    'executor_cores',
  );
  const content = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    fc.dictionary(keys, junk).map((data) => JSON.stringify(data)),
  );
  const others = pipeline('p', [activity('w', 'Wait')]);
  return holds(
    fc.tuple(fc.constantFrom(...parts.split(' ')), content),
    async ([part, bytes]) => void (await outcome({ ...others, [`ws/x/${part}`]: bytes })),
    50,
  );
});
