/** Replies of the service, as the files that Git would hold in their place. */
import { type Data, valueAt } from '../../scenario/path.ts';
import { listAt, mappingAt, textAt, wordAt } from '../definition/read.ts';

export const SCHEDULES = '.schedules';

export const isStarterPool = (pool: unknown): boolean => /^(starter ?pool)?$/.test(wordAt(pool, 'name'));

/** A schedule's start and end are in its own zone, even with a Z after them. */
function inOwnZone(configuration: Data): Data {
  const local = (key: string): string => textAt(configuration, key).replace(/Z$/i, '');
  return { ...configuration, startDateTime: local('startDateTime'), endDateTime: local('endDateTime') };
}

export const schedulesFile = (schedules: unknown[]): string =>
  JSON.stringify({
    schedules: schedules.map((each) => ({
      enabled: valueAt(each, ['enabled']),
      configuration: inOwnZone(mappingAt(each, 'configuration')),
    })),
  });

/** A semantic model's schedule, as one of an item. Every model has one, which is off until someone sets it. */
export function refreshSchedules(reply: unknown): Data[] {
  const [weekdays, times] = [listAt(reply, 'days'), listAt(reply, 'times')];
  if (wordAt(reply, 'enabled') !== 'true' || weekdays.length === 0) return [];
  const localTimeZoneId = textAt(reply, 'localTimeZoneId');
  return [{ enabled: true, configuration: { type: 'Weekly', weekdays, times, localTimeZoneId } }];
}

/** JSON is YAML too. */
export function computeFile(reply: unknown): string {
  const { instancePool, driverCores, executorCores } = mappingAt(reply);
  const { enabled, minExecutors, maxExecutors } = mappingAt(reply, 'dynamicExecutorAllocation');
  return JSON.stringify({
    instance_pool_id: isStarterPool(instancePool) ? undefined : 'custom',
    driver_cores: driverCores,
    executor_cores: executorCores,
    dynamic_executor_allocation: { enabled, min_executors: minExecutors, max_executors: maxExecutors },
  });
}
