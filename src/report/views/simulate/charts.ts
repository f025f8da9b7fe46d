/** The charts of load over time, and what each shows. */

import { formatNumber, formatPercent } from '../../../base/format.ts';
import type { NamedCapacity, Series } from '../../../result/simulation.ts';
import type { Chart, ChartLine, ChartPanel, SeriesChannel } from '../../timeline.ts';
import { STAGE_WORDS } from '../../wording/throttling.ts';

export const GAUGES = [
  { key: 'interactiveDelayPct', title: '10-minute gauge', stage: 'interactive-delay' },
  { key: 'interactiveRejectionPct', title: '60-minute gauge', stage: 'interactive-rejection' },
  { key: 'backgroundRejectionPct', title: '24-hour gauge', stage: 'background-rejection' },
] as const;

const limit = (label: string, values: ChartLine['values']): ChartLine => ({ label, values, colour: 'limit' });

/** A chart of one channel. */
function single(label: string, channel: SeriesChannel, unit: string, colour: string, ...limits: ChartLine[]): Chart {
  const lines = [{ label, values: channel, colour }, ...limits];
  return { height: 104, unit, lines, readings: [{ label, channel, unit }] };
}

const unlessZero = (peak: number, caption: string, panel: ChartPanel): ChartPanel =>
  peak > 0 ? panel : { title: panel.title, caption };

export function panelsOf(capacity: NamedCapacity, series: Series): ChartPanel[] {
  const { spark } = capacity;
  const isResized = series.limitCu.some((cu) => cu > 0 && cu !== capacity.cu);
  const sku = limit(isResized ? 'Size of the SKU' : `${capacity.sku}: ${capacity.cu} CU`, 'limitCu');
  const load: Chart = {
    height: 230,
    unit: 'CU',
    lines: [
      { label: 'Reports (interactive)', values: 'smoothedCu', colour: 'interactive' },
      { label: 'Jobs (background)', values: 'backgroundCu', colour: 'background' },
      sku,
    ],
    readings: [
      { label: 'Utilization', channel: 'utilizationPct', unit: '%' },
      { label: 'Smoothed load', channel: 'smoothedCu', unit: 'CU' },
      { label: 'Reports (interactive)', channel: 'interactiveCu', unit: 'CU' },
      { label: 'Jobs (background)', channel: 'backgroundCu', unit: 'CU' },
      { label: 'Raw draw', channel: 'rawCu', unit: 'CU' },
      { label: 'Capacity', channel: 'limitCu', unit: 'CU' },
    ],
  };
  const panels: ChartPanel[] = [
    { title: 'Smoothed load', caption: `Peak ${formatPercent(capacity.peakUtilizationPct)} of the SKU`, chart: load },
    {
      title: 'Raw draw',
      caption: `Peak ${formatNumber(capacity.peakCu)} CU before smoothing`,
      chart: single('Raw draw', 'rawCu', 'CU', 'raw', sku),
    },
    ...GAUGES.map(({ key, title, stage }) => ({
      title,
      caption: `Peak ${formatPercent(capacity.gauges[key])}`,
      chart: single(title, key, '%', 'gauge', limit(`Over 100%, ${STAGE_WORDS[stage].effect}`, 100)),
    })),
    unlessZero(capacity.peakCarryforwardCuSeconds, 'None: no usage past the SKU is left to pay back.', {
      title: 'Carryforward',
      caption: `Peak ${formatNumber(capacity.peakCarryforwardCuSeconds)} CU-seconds used past the SKU, and still to be paid back`,
      chart: single('Carryforward', 'carryforwardCuSeconds', 'CU-s', 'gauge'),
    }),
  ];
  if (spark) {
    // The result gives Spark's limits on the first SKU only.
    const limits = isResized ? [] : [limit(`Limit: ${formatNumber(spark.cores, 1)} cores`, spark.cores)];
    panels.push(
      {
        title: 'Spark cores',
        caption: `Peak ${formatNumber(spark.peakCores)} in use`,
        chart: single('Cores in use', 'sparkCores', '', 'spark', ...limits),
      },
      unlessZero(spark.peakQueue, 'Empty throughout.', {
        title: 'Spark queue',
        caption: `Peak ${formatNumber(spark.peakQueue)} waiting${isResized ? '' : `, with room for ${formatNumber(spark.queueLimit)}`}`,
        chart: single('Waiting', 'sparkQueue', '', 'wait'),
      }),
    );
  }
  return panels;
}
