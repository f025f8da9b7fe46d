import { least } from 'd3-array';
import { formatDuration, formatMoney, formatNumber, formatStage } from '../../base/format.ts';
import type { Throttled } from '../../fabric/smoothing.ts';
import type { Recovery, RecoveryOption, TimeAndCost } from '../../result/recovery.ts';
import { type Blocks, blocks, group, list, note, numbers, paragraph, prose, table } from '../blocks.ts';
import type { View } from '../document.ts';
import { sentences } from '../text.ts';
import { STAGE_WORDS } from '../wording/throttling.ts';
import { pricesText } from './phrases.ts';

/** What is true again once each stage ends. */
const STAGE_COLUMNS = {
  'background-rejection': 'Jobs run',
  'interactive-rejection': 'Reports open',
  'interactive-delay': 'No delay',
};

const after = (seconds: number | null | undefined): string =>
  seconds === 0 ? 'at once' : seconds ? formatDuration(seconds) : 'never';

const money = (amount: number | null, { currency }: Recovery): string =>
  amount === null ? 'no end' : formatMoney(amount, currency);

const fromTo = (lowest: string, highest: string): string => (lowest === highest ? highest : `${lowest} to ${highest}`);

const timeOf = ({ lowestSeconds, seconds }: RecoveryOption): string =>
  lowestSeconds === 0 && seconds ? `at most ${after(seconds)}` : fromTo(after(lowestSeconds), after(seconds));

const costOf = ({ lowestCost, cost }: RecoveryOption, recovery: Recovery): string =>
  fromTo(money(lowestCost, recovery), money(cost, recovery));

const titleOf = ({ action, sku }: RecoveryOption): string =>
  ({ wait: 'Wait', resize: `Scale up to ${sku}`, pause: 'Pause and resume', overage: 'Turn on overage' })[action];

function debtText(recovery: Recovery): string {
  const { debtCuSeconds, lowestDebtCuSeconds, carryforwardCuSeconds, lowestCarryforwardCuSeconds } = recovery;
  const amount = (lowest: number, highest: number): string => fromTo(formatNumber(lowest, 0), formatNumber(highest, 0));
  return `It owes ${amount(lowestDebtCuSeconds, debtCuSeconds)} CU-s (seconds of one capacity unit) for work that is done. Of that, ${amount(lowestCarryforwardCuSeconds, carryforwardCuSeconds)} is overdue (carryforward), and the rest falls due over the next 24 hours.`;
}

const lasting = (lowest: number, seconds: number): string => fromTo(formatDuration(lowest), formatDuration(seconds));

function remarksOn(option: RecoveryOption, { stage }: Recovery): string[] {
  const { action, sku, cost, staySeconds, lowestStaySeconds, clear, limitCuHours } = option;
  if (action === 'pause') return ['A pause cancels running work, and bills all that is owed.'];
  if (action === 'overage' && cost !== null)
    return [
      `Overage pays for what is overdue at a higher price, and needs a limit of ${formatNumber(limitCuHours!)} CU-hours.`,
    ];
  if (!clear) return [];
  const [named, all] = [lasting(lowestStaySeconds!, staySeconds!), lasting(clear.lowestSeconds!, clear.seconds!)];
  const longer = named === all ? '' : ` To end all throttling, it must stay ${all}.`;
  return [`${sku} must stay ${named}, or scaling back down brings the ${formatStage(stage)} back.${longer}`];
}

/** The option with the time and cost of ending all throttling, the delay of reports included. */
const endingAll = (option: RecoveryOption): RecoveryOption => ({
  ...option,
  ...option.clear,
  seconds: option.ends['interactive-delay'] ?? null,
  lowestSeconds: option.lowestEnds['interactive-delay'] ?? null,
});

const time = ({ seconds }: TimeAndCost): number => seconds ?? Number.POSITIVE_INFINITY;
const price = ({ cost }: TimeAndCost): number => cost ?? Number.POSITIVE_INFINITY;

/** Of the options that beat waiting, which is the first, and at the cautious ends. */
function bestOf(options: RecoveryOption[]): Record<'cheapest' | 'fastest', RecoveryOption | undefined> {
  const sooner = options.filter((option) => time(option) < time(options[0]!));
  return {
    cheapest: least(sooner, (a, b) => price(a) - price(b) || time(a) - time(b)),
    fastest: least(sooner, (a, b) => time(a) - time(b) || price(a) - price(b)),
  };
}

function bestWays(recovery: Recovery): Blocks {
  const { cheapest, fastest } = bestOf(recovery.options);
  // Under a load that the SKU cannot carry, a pause would only seem to be a way out.
  if (!cheapest || !fastest || recovery.continuingPct > 100) return false;
  const way = (option: RecoveryOption): string =>
    `${titleOf(option).replace(/^./, (letter) => letter.toLowerCase())} (${timeOf(option)}, ${costOf(option, recovery)})`;
  const whole = bestOf(recovery.options.map(endingAll)).cheapest!;
  return [
    paragraph(
      cheapest === fastest
        ? `The cheapest and fastest way to end it sooner is to ${way(cheapest)}.`
        : `The cheapest way to end it sooner is to ${way(cheapest)}; the fastest, to ${way(fastest)}.`,
    ),
    way(whole) !== way(cheapest) && paragraph(`The cheapest way to end all throttling is to ${way(whole)}.`),
  ];
}

/** An option that the readings leave open has a second row. */
function optionsTable(recovery: Recovery): Blocks {
  const { options } = recovery;
  const stages = Object.keys(options[0]!.ends) as Throttled[];
  const hasLongerStay = options.some((option) => costOf(option, recovery) !== costOf(endingAll(option), recovery));
  const titles = [
    ...stages.map((stage) => STAGE_COLUMNS[stage]),
    'Extra cost',
    ...(hasLongerStay ? ['To end all'] : []),
  ];
  const rows = options.flatMap((option) => {
    const figuresOf = (ends: 'ends' | 'lowestEnds', cost: 'cost' | 'lowestCost'): string[] => [
      ...stages.map((stage) => after(option[ends][stage])),
      ...[option, endingAll(option)].map((each) => money(each[cost], recovery)),
    ];
    const [worst, best] = [figuresOf('ends', 'cost'), figuresOf('lowestEnds', 'lowestCost')];
    const isOpen = worst.some((figure, at) => figure !== best[at]);
    return [{ title: titleOf(option), figures: worst }, ...(isOpen ? [{ title: '  at best', figures: best }] : [])];
  });
  const columns = titles.map((title, at) => numbers(title, ({ figures }: (typeof rows)[number]) => figures[at]!));
  return group(
    table(rows, [prose('Option', ({ title }) => title), ...columns]),
    note(
      sentences(
        'The times are counted from now.',
        hasLongerStay && '"To end all" is the extra cost if the delay of reports must end too.',
        rows.length > options.length && 'Where the readings leave it open, the first row is the worst that it can be.',
      ),
    ),
  );
}

function throttled(recovery: Recovery): Blocks {
  const { options, sku, stage, notes } = recovery;
  const ending = options[0]!.lowestSeconds === null ? 'never ends' : `ends in ${timeOf(options[0]!)}`;
  return [
    group(
      paragraph(
        `On ${sku}, ${STAGE_WORDS[stage as Throttled].effect}. Left alone, this ${formatStage(stage)} ${ending}.`,
        'strong',
      ),
      bestWays(recovery),
    ),
    optionsTable(recovery),
    list([debtText(recovery), ...options.flatMap((option) => remarksOn(option, recovery)), ...notes]),
  ];
}

function healthy(recovery: Recovery): Blocks {
  const pause = recovery.options.find(({ action }) => action === 'pause');
  return [
    paragraph(`That is within the limit: it shows no throttling on ${recovery.sku}.`, 'strong'),
    list([...recovery.notes, ...(pause ? [`A pause would bill ${costOf(pause, recovery)}.`] : [])]),
  ];
}

export const recoverView: View<Recovery> = (recovery) => ({
  title: `Ways out of throttling on ${recovery.sku}`,
  blocks: blocks(
    recovery.stage === 'none' ? healthy(recovery) : throttled(recovery),
    recovery.options.length > 1 && note(pricesText(recovery)),
  ),
});
