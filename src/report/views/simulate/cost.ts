/** What the month's bill is made of. */

import { formatList, formatMoney, formatNumber } from '../../../base/format.ts';
import type { CostResult, Result } from '../../../result/simulation.ts';
import { type Blocks, list, section } from '../../blocks.ts';
import { pricesText } from '../phrases.ts';

const CHARGES = {
  capacity: 'capacity',
  pauses: 'usage billed at pauses',
  overage: 'overage (usage past the SKU)',
  onDemand: 'usage billed on demand',
  adf: 'Azure Data Factory',
  licences: 'viewer licences',
  storage: 'OneLake storage',
};

const ADF_CHARGES = {
  activityRuns: 'activity runs',
  dataMovement: 'data movement',
  activityHours: 'the time of other activities',
  dataFlows: 'data flows',
};

type BillLine = { label: string; amount: number };

const largestFirst = (lines: BillLine[]): BillLine[] =>
  lines.filter(({ amount }) => amount > 0).sort((a, b) => b.amount - a.amount);

const linesOf = <Key extends string>(labels: Record<Key, string>, amounts: Record<NoInfer<Key>, number>): BillLine[] =>
  largestFirst((Object.keys(labels) as Key[]).map((key) => ({ label: labels[key], amount: amounts[key] })));

export const chargesOf = ({ monthly }: CostResult): BillLine[] => linesOf(CHARGES, { storage: 0, ...monthly });

export function costSection({ cost, jobs, remedy }: Result): Blocks {
  const { billing, monthly, monthlyAdf, unknownViewers } = cost;
  const money = (amount: number): string => formatMoney(amount, cost.currency);
  const amountText = ({ label, amount }: BillLine): string => `${label} ${money(amount)}`;
  const listed = (lines: BillLine[]): string => formatList(lines.map(amountText), 'and', 6);
  const charges = chargesOf(cost);
  const shares = largestFirst(jobs.map(({ name, monthlyCost }) => ({ label: name, amount: monthlyCost })));
  const lines = [
    `${money(monthly.total)} a month ${billing}${unknownViewers ? ' plus licences' : ''}${charges.length > 1 ? `: ${listed(charges)}` : ''}.`,
    billing === 'reserved'
      ? `It would be ${money(cost.payAsYouGo)} pay-as-you-go.`
      : cost.reserved !== monthly.total &&
        `It would be ${money(cost.reserved)} with all capacity reserved, which commits you for a year or more.`,
    // Data flows alone are told in the notes.
    monthlyAdf && monthlyAdf.dataFlows !== monthly.adf && `ADF bills ${listed(linesOf(ADF_CHARGES, monthlyAdf))}.`,
    unknownViewers &&
      `Viewers need licences below F64, and their number is not known: with ${formatNumber(unknownViewers.f64IsCheaperFrom)} or more, F64 is cheaper.`,
    shares.length > 1 && `By job, without licences: ${listed(shares)}.`,
    remedy?.skus &&
      `${remedy.skus.join(' + ')} would be ${money(remedy.monthlyCost!)}. That is the cheapest that holds today: "fabplan size" adds room to grow, and "fabplan advise" looks for changes to the jobs instead.`,
    pricesText(cost),
  ];
  return section('Cost', list(lines.filter((line) => typeof line === 'string')));
}
