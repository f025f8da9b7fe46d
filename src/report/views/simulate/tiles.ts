/** The few figures that someone who approves a budget looks at first. */

import { sum } from 'd3-array';
import {
  formatDuration,
  formatList,
  formatNumber,
  formatPercent,
  formatRoundMoney,
  plural,
} from '../../../base/format.ts';
import { skuNamed } from '../../../fabric/skus.ts';
import { allItems, failedRuns, isFactoryAlone, type JobResult, type Result } from '../../../result/simulation.ts';
import type { Block, Tile } from '../../document.ts';
import { chargesOf } from './cost.ts';

const MOST_CHARGES = 3;

function costTile({ cost }: Result): Tile {
  const money = (amount: number): string => formatRoundMoney(amount, cost.currency);
  const charges = chargesOf(cost);
  const largest = charges.slice(0, MOST_CHARGES).map(({ label, amount }) => `${label} ${money(amount)}`);
  const parts = charges.length > 1 ? `, of which ${formatList(largest)}` : '';
  const licences = cost.unknownViewers ? "; viewers' licences come on top" : '';
  return {
    title: 'Cost a month',
    figure: { text: money(cost.monthly.total) },
    caption: cost.billing + parts + licences,
  };
}

function loadTile({ capacity: { skuAtPeak: sku, peakUtilizationPct }, capacities }: Result): Tile {
  const { cu } = skuNamed(sku);
  const isSmoothed = "after smoothing: Fabric spreads a job's usage over a day, and a query's over minutes";
  return {
    title: 'Peak load',
    figure: { text: formatPercent(peakUtilizationPct), tone: peakUtilizationPct > 100 ? 'caution' : undefined },
    caption: `of ${capacities.length > 1 ? 'the fullest capacity' : `${sku}'s ${formatNumber(cu)} CU (capacity units)`}, ${isSmoothed}`,
  };
}

function throttlingTile({ capacities }: Result): Tile {
  const each = capacities.map(({ stages }) => sum(stages, ({ fromSeconds, toSeconds }) => toSeconds - fromSeconds));
  const seconds = Math.max(...each);
  // The headline gives the time of one stage.
  const hasSeveralStages = new Set(capacities[each.indexOf(seconds)]!.stages.map(({ stage }) => stage)).size > 1;
  return {
    title: 'Throttled',
    figure: seconds > 0 ? { text: formatDuration(seconds), tone: 'bad' } : { text: 'none' },
    caption: `of the time shown${hasSeveralStages ? ', all stages together' : ''}: work is slowed or refused for overload`,
  };
}

function lostTile(title: string, jobs: JobResult[], ...noun: [string, string]): Tile[] {
  const [lost, all] = [sum(jobs, failedRuns), sum(jobs, ({ runs }) => runs.total)];
  const figure = { text: formatNumber(lost), tone: lost > 0 ? ('bad' as const) : undefined };
  const hidesFailure = jobs.some((job) => failedRuns(job) === 0 && allItems([job]).some(failedRuns));
  const caption = `of ${plural(all, ...noun)} failed or were refused${hidesFailure ? '; some succeed though a step in them fails' : ''}`;
  return all > 0 ? [{ title, figure, caption }] : [];
}

export function tiles(result: Result): Block {
  const { readers = [], others = [] } = Object.groupBy(result.jobs, ({ type }) =>
    type === 'reports' ? 'readers' : 'others',
  );
  return {
    kind: 'tiles',
    tiles: [
      costTile(result),
      ...(isFactoryAlone(result) ? [] : [loadTile(result), throttlingTile(result)]),
      ...lostTile('Lost runs', others, 'job run', 'job runs'),
      ...lostTile('Lost queries', readers, 'report query', 'report queries'),
    ],
  };
}
