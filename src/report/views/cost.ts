import { max, sum } from 'd3-array';
import { capitalised, formatMoney, formatNumber, formatPercent } from '../../base/format.ts';
import type { Chargeback, CostRow } from '../../result/chargeback.ts';
import { blocks, but, column, group, leftOut, note, numbers, prose, table } from '../blocks.ts';
import type { View } from '../document.ts';
import { sentences } from '../text.ts';
import { bar, pricesText, warnings } from './phrases.ts';

const BILLING: Record<Chargeback['billing'], string> = {
  'pay-as-you-go': 'with nothing reserved',
  'partly reserved': 'with part of the capacity reserved',
  reserved: 'with the capacity reserved',
};

/** What follows the name of a row that is nobody's. */
const ASIDES: Partial<Record<CostRow['kind'], string>> = { idle: ' (not used)', licences: ' (of other viewers)' };

export const costView: View<Chargeback> = (chargeback, room) => {
  const { name, by, total, rows, currency, billing, verdict, unknownViewers } = chargeback;
  const money = (amount: number): string => formatMoney(amount, currency);
  const share = (amount: number): string => formatPercent((100 * amount) / (total || 1));
  const idle = sum(rows, (row) => row.idle);
  const named = rows.filter(({ kind }) => kind === by);
  const rest = named.slice(room.tableRows);
  const added = (key: Exclude<keyof CostRow, 'name' | 'kind'>): number => sum(rest, (row) => row[key]);
  const others: CostRow = {
    name: `${formatNumber(rest.length)} others`,
    kind: 'unassigned',
    monthlyCost: added('monthlyCost'),
    work: added('work'),
    licences: added('licences'),
    idle: added('idle'),
    monthlyCuSeconds: added('monthlyCuSeconds'),
  };
  const shown = [...named.slice(0, room.tableRows), ...(rest.length > 0 ? [others] : []), ...rows.slice(named.length)];
  const isShared = rows.some((row) => row.kind !== 'idle' && row.idle > 0);
  const hasParts = isShared || rows.some(({ licences }) => licences > 0);
  const part = (amount: number): string => (hasParts && amount > 0 ? money(amount) : '');
  const most = max(shown, ({ monthlyCost }) => monthlyCost)!;
  const [dearest] = named;
  return {
    title: `Cost of ${name} by ${by}: ${money(total)} a month`,
    headline: {
      word: money(total),
      tone: verdict === 'ok' ? 'good' : 'caution',
      text: sentences(
        `That is a month's bill, ${BILLING[billing]}.`,
        dearest && dearest.monthlyCost > 0 && `${dearest.name} pays the most: ${share(dearest.monthlyCost)}.`,
        idle > 0 &&
          `${share(idle)} goes on capacity that stands idle${isShared ? ', and is shared out by use' : '; --idle share spreads it over those who use it'}.`,
      ),
      warnings: blocks(
        verdict !== 'ok' &&
          but(
            `${verdict === 'fail' ? 'Some work fails' : 'Work is slowed down'} as things stand, so a set-up that carries the load may cost more; see \`fabplan size\`.`,
          ),
        unknownViewers &&
          but("Licences are left out, since the number of viewers is not known; give it as the capacity's viewers."),
        warnings(chargeback),
      ),
    },
    blocks: blocks(
      group(
        table(shown, [
          prose(capitalised(by), (row) => ({
            text: row.name + (ASIDES[row.kind] ?? ''),
            tone: row.kind === by ? undefined : 'muted',
          })),
          numbers('A month', ({ monthlyCost }) => money(monthlyCost)),
          numbers('Share', ({ monthlyCost }) => share(monthlyCost)),
          numbers('Work', ({ work }) => part(work)),
          numbers('Licences', ({ licences }) => part(licences)),
          numbers('Idle', (row) => (isShared ? part(row.idle) : '')),
          numbers('CU-hours', ({ monthlyCuSeconds: used }) => (used > 0 ? formatNumber(used / 3600) : '')),
          column('', ({ monthlyCost }) => bar(monthlyCost, most), { optional: true }),
        ]),
        leftOut(rest.length, 'rows are added up as others'),
        note(
          `Each pays for the compute that its work uses, and for its readers' licences. A CU-hour is one capacity unit for an hour; an F64 gives 64 every hour. Idle includes the room that peaks and growth need, so not all of it can be saved. ${pricesText(chargeback)}`,
        ),
      ),
    ),
  };
};
