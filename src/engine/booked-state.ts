import type { CapacityAccount } from './capacity/account.ts';
import type { NodeState } from './kernel/run.ts';
import type { Node } from './nodes/node.ts';

/** A node during a simulation, with the account that it is booked to. */
export type BookedState = NodeState<Node, CapacityAccount>;
