import { formatList, formatPercent } from '../../base/format.ts';
import type { Recovery, RecoveryFacts } from '../../result/recovery.ts';

const GAUGE_NAMES = [
  '10-minute gauge (--interactive-delay)',
  '60-minute gauge (--interactive-rejection)',
  '24-hour gauge (--background-rejection)',
];

function unreadNote({ unread, stage, mayBeThrottled }: RecoveryFacts): string | false {
  if (unread.length === 0 || !mayBeThrottled) return false;
  const names = unread.map((gauge) => GAUGE_NAMES[gauge]!);
  const add = `Add the ${formatList(names, 'and the')}`;
  if (stage === 'none') return `A shorter gauge can be over 100% even so. ${add} to be sure.`;
  return `${add} from the Capacity Metrics app to narrow the answer.${unread.includes(2) ? ' Without the 24-hour gauge, it is not known how much is owed, or whether jobs are refused too.' : ''}`;
}

function loadNote({ sku, continuingPct, stage, isFromJob }: RecoveryFacts): string | false {
  if (continuingPct < 100 && stage === 'none') return false;
  if (continuingPct === 0)
    return 'This assumes that nothing else runs meanwhile. If something does, give it with --load.';
  if (continuingPct < 100)
    return `This assumes that background work goes on meanwhile, at ${formatPercent(continuingPct)} of ${sku}.`;
  if (continuingPct === 100) return `The load that continues fills ${sku}, so waiting pays off no debt.`;
  const earlier = isFromJob ? ' Its debt from before the job is not counted here; the gauges show it.' : '';
  return `The load that continues is more than ${sku} can carry, so only a larger SKU ends throttling for good.${earlier}`;
}

export function wordRecovery(facts: RecoveryFacts): Recovery {
  const { unread, mayBeThrottled, isFromJob, isFSku, ...recovery } = facts;
  const notes = [
    unreadNote(facts),
    isFromJob &&
      'This assumes that the job was charged as it ran, and that nothing was owed before. Readings of the gauges give a surer answer.',
    loadNote(facts),
    !isFSku &&
      mayBeThrottled &&
      `${facts.sku} cannot be paused or resized. Move the workspaces to another capacity, or wait.`,
  ];
  return { ...recovery, notes: notes.filter((note) => note !== false) };
}
