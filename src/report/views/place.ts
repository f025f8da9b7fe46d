import { formatMoney, formatPercent, plural } from '../../base/format.ts';
import type { LayoutResult, Placement, PlacementKeys } from '../../result/placement.ts';
import { skusText } from '../../result/simulation.ts';
import { blocks, code, column, group, list, note, numbers, paragraph, prose, section, table } from '../blocks.ts';
import type { View } from '../document.ts';
import { movesText } from '../wording/placement.ts';
import { oneLineYaml } from './one-line-yaml.ts';
import { pricesText, skusHeadline, warnings } from './phrases.ts';

function yamlLines({ reservation, ...named }: PlacementKeys): string[] {
  const lines = Object.entries(named).flatMap(([key, entries]) => [
    `${key}:`,
    ...Object.entries(entries).map(([name, keys]) => `  ${oneLineYaml(name)}: ${oneLineYaml(keys)}`),
  ]);
  return reservation ? [...lines, `reservation: ${oneLineYaml(reservation)}`] : lines;
}

export const placeView: View<Placement> = (result, room) => {
  const { name, placement, today, oneCapacity, withoutIsolation, keys, currency } = result;
  const money = (amount: number | null): string => (amount === null ? '-' : formatMoney(amount, currency));
  const headline = skusHeadline(placement && skusText(placement), result);
  const notes = result.notes.map(({ message }) => message);
  const layouts = Object.entries({
    [withoutIsolation ? 'Kept apart' : 'Cheapest']: placement,
    'Not kept apart': withoutIsolation,
    Today: today,
    'One capacity': oneCapacity,
  }).filter((entry): entry is [string, LayoutResult] => Boolean(entry[1]));
  const licences = layouts.some(([, each]) => each.unknownViewers)
    ? '+ is plus licences, for viewers whose number is not known; give it as viewers on each capacity.'
    : 'Costs include viewer licences.';
  return {
    title: `Capacities for ${name}: ${headline.word}`,
    headline: { ...headline, warnings: warnings(result) },
    blocks: blocks(
      group(
        table(placement?.capacities ?? [], [
          column('Capacity', ({ name }) => name),
          column('SKU', ({ sku }) => sku),
          numbers('Peak', ({ peakUtilizationPct }) => formatPercent(peakUtilizationPct!)),
          numbers('A month', ({ monthlyCost }) => money(monthlyCost)),
          prose('Workspaces', ({ workspaces }) => workspaces.join(', ')),
        ]),
        result.moves.length > 0 && paragraph(movesText(result.moves)),
      ),
      group(
        table(layouts, [
          column('Layout', ([title]) => title),
          column('SKUs', ([, layout]) => skusText(layout)),
          numbers('Licences', ([, layout]) => (layout.unknownViewers ? '?' : money(layout.licences))),
          numbers('A month', ([, layout]) => money(layout.monthlyCost) + (layout.unknownViewers ? '+' : '')),
          prose('Fits', ([, { binding }]) => (binding ? { text: `No. ${binding.message}`, tone: 'bad' } : 'Yes')),
        ]),
        note(
          `A layout fits if it meets expect with ${formatPercent(result.headroomPct)} headroom. It may have up to ${plural(result.maxCapacities, 'capacity', 'capacities')}. ${licences} ${pricesText(result)}`,
        ),
      ),
      keys &&
        section(
          'Keys to paste, in place of capacity or capacities, and workspaces',
          code(yamlLines(keys).map((text) => ({ text }))),
        ),
      section('Notes', list(notes, room.listEntries)),
    ),
  };
};
