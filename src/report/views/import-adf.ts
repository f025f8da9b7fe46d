import { formatList, formatNumber } from '../../base/format.ts';
import type { AdfImport, TriggerImport } from '../../result/adf-import.ts';
import { blocks, list, paragraph, section } from '../blocks.ts';
import type { View } from '../document.ts';
import { byTitle, importWorkspaceView } from './import-workspace.ts';
import { saidOnce } from './phrases.ts';

const MOST_NAMES = 5;

const STATUSES: Record<TriggerImport['status'], string> = {
  scheduled: 'scheduled',
  placeholder: 'at made-up times',
  stopped: 'stopped',
  ended: 'ended',
  unused: 'without a pipeline',
  unreadable: 'unreadable',
};

/** Notes that many activities can share, under a heading. */
const GROUPED = {
  'no-counterpart': 'No counterpart in Fabric',
  'not-priced': 'No list price known',
  reduced: 'Cut down to what can be simulated',
  'trigger-rules': 'Trigger rules that are left out',
};

function triggersText(triggers: TriggerImport[]): string {
  const counts = Object.entries(STATUSES).flatMap(([status, label]) => {
    const count = triggers.filter((each) => each.status === status).length;
    return count > 0 ? `${formatNumber(count)} ${label}` : [];
  });
  const hint = triggers.some(({ status }) => status === 'stopped')
    ? ' If the stopped ones run in production, import with --start-triggers.'
    : '';
  return `Triggers: ${formatList(counts)}.${hint}`;
}

export const importAdfView: View<AdfImport> = (result, room) => {
  const [summary, ...rest] = importWorkspaceView(result, room).blocks;
  const sections = byTitle(result.notes, GROUPED).map(({ title, own }) => {
    const said = own.map(({ path, message }) => ({ name: path, text: message }));
    return section(title, list(saidOnce(said, MOST_NAMES), room.listEntries));
  });
  return {
    title: 'Imported factory',
    blocks: blocks(summary, result.triggers.length > 0 && paragraph(triggersText(result.triggers)), sections, rest),
  };
};
