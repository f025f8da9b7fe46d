/** Spark pools and ADF integration runtimes. */

import * as z from 'zod/mini';
import { refuse } from '../../base/input-error.ts';
import { RUNTIME_TYPES } from '../../fabric/adf-prices.ts';
import { ADF, FABRIC_LIMITS } from '../../fabric/limits.ts';
import { MAX_NODES, NODE_SIZES } from '../../fabric/spark.ts';
import {
  between,
  choice,
  convert,
  defaulted,
  durationUpTo,
  type Fields,
  flag,
  mapping,
  oneOf,
  optional,
  required,
} from './fields.ts';
import { durations } from './shared.ts';

const nodeCount = between(1, MAX_NODES);
const nodeRange = convert(
  mapping({ min: required(nodeCount, 'The fewest nodes.'), max: required(nodeCount, 'The most nodes.') }),
  (nodes) => (nodes.min <= nodes.max ? nodes : refuse('min cannot be more than max.')),
);

const POOL = {
  size: required(
    choice('node size', NODE_SIZES),
    'The node size: small (4 cores), medium (8), large (16), xlarge (32) or xxlarge (64).',
  ),
  nodes: required(
    z.union([convert(nodeCount, (count) => ({ min: count, max: count })), nodeRange]),
    'A node count, or { min, max } to autoscale.',
  ),
  starter: optional(
    flag,
    'Whether it is an environment on the starter pool. It starts as that does, but only on a SKU whose starter pool has its most nodes.',
  ),
  startup: optional(
    durations,
    'Unbilled time for a session to start. By default 2 to 5 minutes, most likely 3; 5 to 10 seconds for `starter`.',
  ),
  notebooksPerSession: defaulted(
    between(2, FABRIC_LIMITS.sessionNotebooks),
    FABRIC_LIMITS.defaultSessionNotebooks,
    'Notebooks that share one high-concurrency session.',
  ),
};
export const pool = mapping(POOL);
export type Pool = Fields<typeof POOL>;

const ttl = durationUpTo(ADF.maxTtlMs, "ADF's limit");
const adfNodes = between(1, ADF.maxNodes, "ADF's limit");

const RUNTIME = {
  type: defaulted(
    choice('runtime type', RUNTIME_TYPES),
    'azure',
    'Where it runs, which decides the prices: azure, managed-vnet or self-hosted.',
  ),
  cores: defaulted(oneOf(ADF.cores), 8, 'Cores of each data flow cluster, driver included.'),
  ttl: defaulted(ttl, '0s', 'How long a data flow cluster stays warm, and billed, after a job.'),
  copyUnits: optional(
    between(ADF.minCopyUnits, FABRIC_LIMITS.maxCopyUnits, "ADF's limit"),
    'In a managed VNet: DIUs that are reserved for copies, and all billed while any copy runs.',
  ),
  copyTtl: defaulted(ttl, '0s', 'How long `copyUnits` stay reserved, and billed, after a copy.'),
  lookupNodes: defaulted(adfNodes, 1, 'In a managed VNet: nodes for Lookup, Get Metadata and Delete activities.'),
  externalNodes: defaulted(adfNodes, 1, 'In a managed VNet: nodes for activities that call another service.'),
  activityTtl: defaulted(ttl, '0s', 'How long those nodes stay reserved, and billed, after an activity.'),
};
export const integrationRuntime = mapping(RUNTIME);
export type IntegrationRuntime = Fields<typeof RUNTIME>;
