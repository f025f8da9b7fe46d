/** Several capacities, the workspaces on them, and the reservation that they share. */

import { refuseMoreThan } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { capacity } from './capacity.ts';
import {
  choice,
  convert,
  defaulted,
  mapping,
  named,
  optional,
  positive,
  required,
  type Schema,
  text,
  whole,
} from './fields.ts';
import { FOLDER_OPTIONS, folder } from './folder.ts';

const atMostNamed = <T>(entry: Schema<T>, most: number, what: string): Schema<Map<string, T>> =>
  convert(named(entry), (all) => (all.size <= most ? all : refuseMoreThan(most, what)));

export const capacities = atMostNamed(capacity, LIMITS.capacities, 'capacities');

export const workspaces = atMostNamed(
  mapping({
    capacity: optional(text, 'The capacity that it is assigned to. With only one, it can be left out.'),
    owner: optional(text, 'Who pays for it.'),
    folder,
    ...FOLDER_OPTIONS,
  }),
  LIMITS.workspaces,
  'workspaces',
);

export const reservation = mapping({
  cu: required(positive(whole), 'How many CU are reserved. They are paid for whether or not a capacity uses them.'),
  term: defaulted(choice('term', ['1y', '3y']), '1y', 'Three years need `prices.threeYearDiscount`.'),
});
