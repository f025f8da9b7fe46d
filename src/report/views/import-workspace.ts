import { formatList, formatNumber, plural } from '../../base/format.ts';
import type { ImportNote, WorkspaceImport } from '../../result/workspace-import.ts';
import { blocks, group, labelled, list, paragraph, section } from '../blocks.ts';
import type { View } from '../document.ts';
import { simulateCommandFor } from './phrases.ts';

const MOST_NAMES = 8;

/** Notes whose message matters, under a heading. */
const DETAILED: Record<string, string> = {
  'unknown-activity': 'Unknown activities, kept with placeholders',
  unresolved: 'Unresolved references, kept',
  matched: 'References matched by name or by a default value',
  duplicate: 'Items of the same name that both run',
  unreadable: 'Could not be read in full',
  assumed: 'Assumed, as the history does not tell',
  uneven: 'Runs that differ from the one that is simulated',
  frequency: 'Timed by their recorded runs',
  adjusted: 'Changed to what Fabric allows',
  'usage-not-applied': 'Usage that was not taken as a measurement',
};

/** Notes for which the names are enough. */
const BRIEF: Record<string, string> = {
  unscheduled: 'No schedule here, so given a placeholder one',
  off: 'Off, until you set enabled: true',
  empty: 'Nothing to run',
  'schedule-later': 'Schedules that begin later',
  'schedule-disabled': 'Disabled schedules',
  'schedule-expired': 'Schedules that have ended',
  'schedule-ignored': 'Schedules that start no refresh',
  'trigger-unused': 'Triggers that start no pipeline',
  inactive: 'Deactivated activities',
  'not-simulated': 'Not simulated, as no definition shows their load',
  measured: 'Measured',
  derived: 'Times measured, and CU derived at the documented rates',
  'not-measured': 'No usage found for',
  'usage-unmatched': 'Usage that matches no item',
};

/** The notes of each code that has any, under its title and their number. */
export const byTitle = (notes: ImportNote[], titles: Record<string, string>): { title: string; own: ImportNote[] }[] =>
  Object.entries(titles).flatMap(([code, title]) => {
    const own = notes.filter((note) => note.code === code);
    return own.length > 0 ? { title: `${title} (${formatNumber(own.length)})`, own } : [];
  });

export const importWorkspaceView: View<WorkspaceImport> = (result, room) => {
  const { file, notes, placeholders } = result;
  const types = Object.entries(result.items).map(([type, count]) => `${formatNumber(count)} ${type}`);
  const counts = [
    `${plural(result.jobs, 'job')} (${formatNumber(result.scheduled)} scheduled)`,
    plural(result.activities, 'activity', 'activities'),
    plural(result.queries, 'query', 'queries'),
    plural(result.pools, 'pool'),
  ];
  const names = (own: ImportNote[]): string[] => own.map(({ path }) => path);
  const messages = (own: ImportNote[]): string[] => own.map(({ path, message }) => `${path}: ${message}`);
  const unknown = plural(placeholders, 'value is a placeholder', 'values are placeholders');
  return {
    title: 'Imported workspace',
    blocks: blocks(
      section(
        `${file ? `Wrote ${file}` : 'Imported'}${result.linked ? ', which follows the folder' : ''}: ${formatList(counts)}`,
        paragraph(`Found ${formatList(types)}.`),
        paragraph(`It starts at ${result.start} (${result.timezone}).`),
      ),
      list(byTitle(notes, BRIEF).map(({ title, own }) => `${title}: ${formatList(names(own), 'and', MOST_NAMES)}.`)),
      byTitle(notes, DETAILED).map(({ title, own }) => section(title, list(messages(own), room.listEntries))),
      group(
        placeholders > 0 && paragraph(`${unknown}; simulate says which to fill in first.`),
        file !== undefined && labelled('Next', simulateCommandFor(file)),
      ),
    ),
  };
};
