import { Scalar, stringify } from 'yaml';

const ONE_LINE = { collectionStyle: 'flow', lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true } as const;

/** A cron expression needs its quotes as soon as someone makes it start with `*`. */
const quotingCron = (key: unknown, value: unknown): unknown =>
  key === 'cron' ? Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE }) : value;

/** For a reader to paste into a scenario, such as `{ limitCuHours: 48 }`. */
export const oneLineYaml = (value: unknown): string =>
  stringify(value, quotingCron, { ...ONE_LINE, singleQuote: false }).trim();
