/**
 * What a job's runs do each time that it is due, when nothing is in their way. A simulation can add that up in place of
 * running them again, which is a shortcut. Curves begin with the timepoint in which the job is due.
 */
import type { EndedRun } from '../kernel/run.ts';
import type { Tally } from '../kernel/tally.ts';
import type { Node } from '../nodes/node.ts';
import type { Curve } from './curve.ts';

/** Usage that reaches one capacity's ledger, and is smoothed in one way. */
export interface Bookings {
  capacity: number;
  width: number;
  interactive: boolean;
  cuSeconds: Curve;
}

/** The most units of one resource that are held. */
export interface Holdings {
  resource: number;
  units: Curve;
  /** Whether other jobs claim it too. */
  isShared: boolean;
}

/** What the runs of one node add to its totals. */
export interface NodeTotals {
  tally: Tally;
  usageCuSeconds: number;
  feeCuSeconds: number;
}

export interface Footprint {
  /** Whole timepoints, by the end of which all its runs have ended. */
  ms: number;
  /** Whether the job has a limit to itself, so that it could be in its own way if it were due again before that. */
  isExclusive: boolean;
  bookings: Bookings[];
  holdings: Holdings[];
  totals: NodeTotals[];
  /** As a capacity's, for each capacity. */
  largestInteractive: number[];
  /** With times from when the job was due. They are only noted if that is asked for. */
  ends: EndedRun<Node>[];
}

/** By job. One without a footprint is always run. */
export type Footprints = (Footprint | undefined)[];

/** Something was in the way of these jobs, or may have been, so the simulation must be made again without their shortcuts. */
export class Hindrance extends Error {
  constructor(readonly jobs: number[]) {
    super();
  }
}
