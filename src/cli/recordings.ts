import type { Recording } from '../base/recording.ts';
import { errorFor } from '../scenario/complaints.ts';
import type { Source } from '../scenario/source.ts';
import type { Scenario } from '../workloads/scenario.ts';
import { pathIn, slashed } from './files.ts';

/** Reads the files that `replay` jobs name, once. The function returned gives them to any variant of the scenario. */
export async function loadRecordings(
  scenario: Scenario,
  source: Source,
  onRead?: () => void,
): Promise<(scenario: Scenario) => Scenario> {
  const files = new Map<string, (group: number | undefined) => Recording | undefined>();
  for (const job of scenario.jobs) {
    if (job.type !== 'replay' || files.has(job.file)) continue;
    const { readRecordingFile } = await import('../import/usage/write/recording-file.ts');
    files.set(job.file, await readRecordingFile(pathIn(source.file, slashed(job.file)), onRead));
  }
  if (files.size === 0) return (variant) => variant;

  return (variant) => ({
    ...variant,
    jobs: variant.jobs.map((job, index) => {
      if (job.type !== 'replay') return job;
      const rows = files.get(job.file)?.(job.group);
      if (rows) return { ...job, rows };
      const [key, which] = job.group === undefined ? ['file', ''] : ['group', ` of group ${job.group}`];
      throw errorFor(source, [{ path: ['jobs', index, key], message: `${job.file} has no rows${which}.` }]);
    }),
  });
}
