import { inert } from '../base/escape-control-chars.ts';

/**
 * Users' text on one line, unable to act: control and direction characters are spelt out, and what would be a
 * command in the log of GitHub Actions or Azure Pipelines is broken up.
 */
export const plain = (text: string): string =>
  inert(text.replaceAll('\n', '\\n').replaceAll('\t', ' '))
    .replace(/##(?=(?:vso)?\[)/gi, '## ')
    .replace(/(?<=^|\s)::(?=\w)/g, ': :');

/** One text of these sentences, without those that do not apply. */
export const sentences = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' ');
