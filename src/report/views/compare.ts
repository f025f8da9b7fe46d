import { index, sort } from 'd3-array';
import { formatDuration, formatList, formatMoney, formatNumber, plural } from '../../base/format.ts';
import { isFailure } from '../../base/outcomes.ts';
import type { Design, DesignComparison, JobFinish } from '../../result/comparison.ts';
import {
  type Blocks,
  blocks,
  but,
  column,
  group,
  leftOut,
  list,
  note,
  numbers,
  prose,
  section,
  table,
} from '../blocks.ts';
import type { Headline, Room, TableCell, View } from '../document.ts';
import { sentences } from '../text.ts';
import { doubtTexts, pricesText, toneOf } from './phrases.ts';

type Measure = keyof NonNullable<Design['difference']>;

const letterOf = (at: number): string => (at < 26 ? String.fromCharCode(65 + at) : String(at + 1));

function headlineOf({ scenarios, cheapest, cheapestUpTo, currency, pricesDiffer }: DesignComparison): Headline {
  const label = (design: Design): string => `${letterOf(scenarios.indexOf(design))} (${design.name})`;
  const doubts = scenarios.flatMap((design) => doubtTexts(design).map((text) => `In ${label(design)}: ${text}`));
  if (pricesDiffer) doubts.push('The designs give different prices, so part of the difference is not theirs.');
  if (cheapestUpTo)
    doubts.unshift(
      `With more than ${plural(cheapestUpTo.viewers, 'viewer')}, their licences make ${label(scenarios[cheapestUpTo.rival]!)} cheaper. Give their number as the capacity's viewers.`,
    );
  const warnings = doubts.map(but);
  if (cheapest === null)
    return { word: 'none', tone: 'bad', text: 'No size of capacity fits any of the designs.', warnings };

  const best = scenarios[cheapest]!;
  const tied = scenarios.filter(({ monthlyCost }) => monthlyCost === best.monthlyCost);
  const [next] = sort(
    scenarios.filter((each) => each.monthlyCost !== null && !tied.includes(each)),
    ({ monthlyCost }) => monthlyCost,
  );
  const price = `${best.atLeast ? 'at least ' : ''}${formatMoney(best.monthlyCost!, currency)} a month${best.unknownViewers ? ' plus licences' : ''}`;
  const margin = next
    ? `, ${formatMoney(next.monthlyCost! - best.monthlyCost!, currency)} less than ${label(next)}`
    : '';
  return {
    word: tied.length > 1 ? 'tie' : letterOf(cheapest),
    tone: best.atLeast || best.unknownViewers || doubts.length > 0 ? 'caution' : 'good',
    text:
      tied.length > 1
        ? `${formatList(tied.map(label))} cost the same: ${price}${margin}.`
        : `${label(best)} ${best.atLeast || cheapestUpTo ? 'may cost' : 'costs'} least: ${price} on ${best.recommended}${margin}.`,
    warnings,
  };
}

function figuresTable({ scenarios, currency }: DesignComparison): Blocks {
  const formats: Record<Measure, (value: number) => string> = {
    monthlyCost: (amount) => formatMoney(amount, currency),
    monthlyCuSeconds: (used) => formatNumber(used / 3600),
    finishSeconds: formatDuration,
  };
  const figure = (key: Measure) => (design: Design) => (design[key] === null ? '-' : formats[key](design[key]));
  const change = (key: Measure) => (design: Design) => {
    const by = design.difference?.[key] ?? null;
    return by === null ? '' : by === 0 ? 'same' : (by > 0 ? '+' : '-') + formats[key](Math.abs(by));
  };
  const lines: [string, (design: Design) => TableCell | string][] = [
    ['Size in its file', ({ sku }) => sku],
    ['Verdict on that', ({ verdict }) => ({ text: verdict, tone: toneOf(verdict) })],
    [
      'Size that it needs',
      ({ recommended, atLeast }) => (recommended ? `${atLeast ? 'at least ' : ''}${recommended}` : 'none fits'),
    ],
    ['Cost a month', (design) => figure('monthlyCost')(design) + (design.unknownViewers ? '+' : '')],
    ['  against A', change('monthlyCost')],
    ['CU-hours a month', figure('monthlyCuSeconds')],
    ['  against A', change('monthlyCuSeconds')],
    ['Slowest job', figure('finishSeconds')],
    ['  against A', change('finishSeconds')],
  ];
  return table(
    lines.filter(([, cell]) => scenarios.some((design) => cell(design) !== '')),
    [
      column('', ([title]) => ({
        text: title.trim(),
        tree: { depth: Number(title.startsWith(' ')), path: title.trim() },
      })),
      ...scenarios.map((design, at) => numbers<(typeof lines)[number]>(letterOf(at), ([, cell]) => cell(design))),
    ],
  );
}

function finishCell(finish: JobFinish | undefined): TableCell {
  if (!finish) return { text: '-' };
  const { verdict, seconds, at } = finish;
  if (seconds === null || isFailure(verdict)) return { text: verdict, tone: toneOf(verdict) };
  return { text: `${at} (${formatDuration(seconds)})` };
}

/** The slowest first. */
function finishesTable({ scenarios }: DesignComparison, room: Room): Blocks {
  const slowestFirst = sort(
    scenarios.flatMap(({ finishes }) => finishes),
    ({ seconds }) => -(seconds ?? Number.MAX_VALUE),
  );
  const names = [...new Set(slowestFirst.map(({ name }) => name))];
  const byName = scenarios.map(({ finishes }) => index(finishes, ({ name }) => name));
  return [
    table(names.slice(0, room.tableRows), [
      prose('Job', (name) => name),
      ...byName.map((finishes, at) => numbers<string>(letterOf(at), (name) => finishCell(finishes.get(name)))),
    ]),
    leftOut(names.length - room.tableRows, 'more jobs'),
  ];
}

export const compareView: View<DesignComparison> = (comparison, room) => {
  const { scenarios } = comparison;
  const names = scenarios.map(({ name }) => name);
  const headline = headlineOf(comparison);
  const plus = scenarios.some(({ unknownViewers }) => unknownViewers)
    ? ' A + after a cost is plus licences, for viewers whose number is not known.'
    : '';
  return {
    title: `Comparison of ${formatList(names, 'and', 4)}: ${headline.word}`,
    headline,
    blocks: blocks(
      list(
        scenarios.map(({ name, sku, verdict, cause, recommended, reason }, at) => ({
          label: letterOf(at),
          text: sentences(`${name}.`, verdict !== 'ok' && `On ${sku}: ${cause}`, !recommended && reason),
        })),
      ),
      group(
        figuresTable(comparison),
        note(
          `The size (SKU) that a design needs is what \`fabplan size\` says. Its cost, compute and times are on that, or on its own size if none fits. A CU-hour is one capacity unit of compute for an hour; an F64 gives 64 every hour.${plus} ${pricesText(comparison)}`,
        ),
      ),
      section(
        'When each job ends at the latest, and how long that is after it was due',
        finishesTable(comparison, room),
      ),
    ),
  };
};
