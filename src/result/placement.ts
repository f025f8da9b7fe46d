import type { Odds } from './odds.ts';
import type { Message, PriceBasis } from './simulation.ts';
import type { Binding, Fit, Limit, Sizing, SizingFacts } from './sizing.ts';

interface PlacedCapacity extends Pick<Fit, 'sku' | 'peakUtilizationPct' | 'monthlyCost'> {
  name: string;
  workspaces: string[];
}

/** Workspaces on capacities, simulated. The figures are null if a debt would take years to drain. */
export interface LayoutResult extends Pick<Fit, 'monthlyCost' | 'unknownViewers'> {
  /** The part of `monthlyCost` that is for viewers. */
  licences: number | null;
  capacities: PlacedCapacity[];
  /** Whether `expect` holds with the headroom and at the confidence, the bill aside; and if not, why. */
  meets: boolean;
  binding?: Binding;
  odds?: Odds;
}

/** Top-level keys of a scenario. `reservation` is there only if it changes. */
export interface PlacementKeys {
  capacities: Record<string, Record<string, unknown>>;
  workspaces: Record<string, Record<string, unknown>>;
  reservation?: { cu: number; term: string };
}

/** `from` and `to` are names of capacities. */
export interface WorkspaceMove {
  workspace: string;
  from: string;
  to: string;
}

type Shared = 'schemaVersion' | 'name' | 'headroomPct' | 'placeholders' | 'notSimulated' | keyof PriceBasis;

export interface Placement extends Pick<Sizing, Shared | 'atLeast' | 'reason'> {
  /** The cheapest layout that holds. */
  placement: LayoutResult | null;
  /** What to paste for it; nothing if it is today's. */
  keys?: PlacementKeys;
  /** The workspaces that it puts on another capacity than today's. */
  moves: WorkspaceMove[];
  today: LayoutResult;
  oneCapacity: LayoutResult | null;
  /** The cheapest if no workspace is kept apart. */
  withoutIsolation?: LayoutResult;
  isolated: string[];
  maxCapacities: number;
  /** Whether every cheaper layout was ruled out. Otherwise `placement` is the cheapest that was found. */
  exhaustive: boolean;
  notes: Message[];
}

export interface LayoutFacts extends Omit<LayoutResult, 'meets' | 'binding'> {
  limit: Limit | undefined;
  /** Whether that limit is only met once the load has grown by the headroom. */
  isGrown: boolean | undefined;
}

export interface PlacementFacts
  extends Pick<Placement, Shared | 'keys' | 'moves' | 'isolated' | 'maxCapacities' | 'exhaustive'>,
    Pick<SizingFacts, 'gaps' | 'setAside'> {
  /** Whatever `maxMonthlyCost` allows. */
  cheapest: LayoutFacts | undefined;
  maxMonthlyCost: number | undefined;
  today: LayoutFacts;
  oneCapacity: LayoutFacts | undefined;
  withoutIsolation: LayoutFacts | undefined;
  /** What fails even on the largest SKU: as the load is, and only once it has grown. */
  obstacle: Limit | undefined;
  excused: Limit[];
  /** Today's capacities that replay usage whose readers nobody has counted. */
  uncounted: string[];
  /** Keys of today's capacities that the new ones do not have. */
  droppedKeys: string[];
  /** Whether some job's figures are read by the SKU that the file names. */
  followsSku: boolean;
}
