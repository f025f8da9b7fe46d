/** JUnit XML: a test case for each scenario, so that a scenario keeps its history whatever its `expect` holds. */
import XMLBuilder from 'fast-xml-builder';
import type { GateResult } from '../../result/gate.ts';
import { plain } from '../text.ts';
import { findingsOf, type GateFinding, generalFindings, textWithLine } from './findings.ts';

function testCase(name: string, findings: GateFinding[], file?: string): Record<string, unknown> {
  const textOf = (...levels: GateFinding['level'][]): string[] =>
    findings
      .filter(({ level }) => levels.includes(level))
      .map((each) => plain(`${each.label}: ${textWithLine(each, file)}`));
  const fault = (texts: string[]): object | undefined =>
    texts[0] === undefined ? undefined : { '@_message': texts[0], '#text': texts.join('\n') };
  return {
    '@_name': plain(name),
    '@_classname': 'fabplan',
    '@_file': file && plain(file),
    '@_time': 0,
    error: fault(textOf('error')),
    failure: fault(textOf('failure')),
    'system-out': textOf('warning', 'note').join('\n') || undefined,
  };
}

export function junit(gate: GateResult): string {
  const general = generalFindings(gate);
  const cases = [
    ...gate.scenarios.map((check) => testCase(check.file, findingsOf(check, gate), check.file)),
    ...(general.length > 0 ? [testCase('paths and baseline', general)] : []),
  ];
  const totals = {
    '@_name': 'fabplan check',
    '@_tests': cases.length,
    '@_failures': cases.filter(({ failure }) => failure).length,
    '@_errors': cases.filter(({ error }) => error).length,
    '@_time': 0,
  };
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    suppressBooleanAttributes: false,
    suppressEmptyNode: true,
    format: true,
  });
  return builder.build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { ...totals, testcase: cases } },
  });
}
