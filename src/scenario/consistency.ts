import { isFSku, SKU_NAMES, skuNamed } from '../fabric/skus.ts';
import type { Complaint } from './complaints.ts';
import { type Entry, entriesAt, keysOf, textOf, withDescendants } from './outline.ts';
import { type Data, isMapping, type Path, valueAt } from './path.ts';
import { spelledAs } from './suggest.ts';
import { capacityEntries } from './tenant.ts';

export type Complain = (message: string, ...keys: Path) => void;
export type Check = (entry: Entry, complain: Complain) => void;

export const has = (data: unknown, ...keys: string[]): boolean =>
  keys.some((key) => valueAt(data, [key]) !== undefined);
export const isEmpty = (list: unknown): boolean => list === undefined || (Array.isArray(list) && list.length === 0);

export const hasSize = (data: Data): boolean => has(data.source, 'rows', 'size') || has(data, 'duration');

const when: Check = ({ data }, complain) => {
  if (has(data, 'every') && has(data, 'cron')) complain('Use either every or cron, not both.', 'cron');
  if (has(data, 'everyMonths') && !has(data, 'cron')) complain('everyMonths needs a cron.', 'everyMonths');
};

const job: Check = (entry, complain) => {
  const { data } = entry;
  when(entry, complain);
  if (!isEmpty(data.after) && has(data, 'at', 'every', 'cron', 'schedules', 'until')) {
    complain('A job runs either after others or on a schedule, not both.', 'after');
  }
};

const change: Check = ({ data }, complain) => {
  if (!has(data, 'at', 'cron')) complain('A change needs at or cron.');
  if (has(data, 'pause') && has(data, 'resume')) complain('A change either pauses or resumes.');
  if (!has(data, 'resize') && !data.pause && !data.resume)
    complain('A change needs resize, pause: true or resume: true.');
};

const skuAt = (value: unknown): string | undefined => spelledAs(textOf(value) ?? '', SKU_NAMES);

const capacity: Check = ({ data }, complain) => {
  const sku = skuAt(data.sku);
  for (const { data: change, path } of entriesAt(data.changes, ['changes'])) {
    if (has(change, 'resize') && (sku === 'F0') !== (skuAt(change.resize) === 'F0'))
      complain('fabplan cannot resize to or from F0. Simulate each as a scenario of its own.', ...path, 'resize');
  }
  if (sku && !isFSku(skuNamed(sku)) && keysOf(data.onDemand).length > 0)
    complain(`On-demand billing needs an F SKU, not ${sku}.`, 'onDemand');
};

const prices: Check = ({ data }, complain) => {
  const currency = textOf(data.currency);
  if (currency && currency.toUpperCase() !== 'USD' && !has(data, 'cuHour')) {
    complain(`The list prices are in USD. Give cuHour in ${currency} too.`, 'currency');
  }
};

const term: Check = ({ data }, complain) => {
  if (textOf(valueAt(data.reservation, ['term']))?.toLowerCase() === '3y' && !has(data.prices, 'threeYearDiscount'))
    complain(
      'Give the discount that you were offered for three years as prices.threeYearDiscount.',
      'reservation',
      'term',
    );
};

/** `checkOf` gives the check of a type of job or activity. */
export function consistencyComplaints(data: Data, checkOf: (type: unknown) => Check | undefined): Complaint[] {
  const complaints: Complaint[] = [];
  const run = (check: Check | undefined, entry: Entry): void =>
    check?.(entry, (message, ...keys) => complaints.push({ path: [...entry.path, ...keys], message }));

  for (const entry of entriesAt(data.jobs, ['jobs'])) {
    run(job, entry);
    for (const schedule of entriesAt(entry.data.schedules, [...entry.path, 'schedules'])) run(when, schedule);
    for (const each of withDescendants(entry)) run(checkOf(each.data.type), each);
  }
  for (const entry of capacityEntries(data)) {
    run(capacity, entry);
    for (const each of entriesAt(entry.data.changes, [...entry.path, 'changes'])) run(change, each);
  }
  if (isMapping(data.prices)) run(prices, { name: 'prices', data: data.prices, path: ['prices'] });
  run(term, { name: '', data, path: [] });
  return complaints;
}
