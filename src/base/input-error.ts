import { formatNumber } from './format.ts';

export interface Position {
  file: string;
  line?: number;
  column?: number;
  /** The text of the line. */
  excerpt?: string;
}

export interface Problem extends Partial<Position> {
  message: string;
}

/** Bad input or usage. It carries every problem found, and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
  readonly problems: Problem[];

  constructor(problems: string | Problem[]) {
    const list = typeof problems === 'string' ? [{ message: problems }] : problems;
    super(list.map(describe).join('\n'));
    this.problems = list;
  }
}

/** `file:line:column: message`, with the parts that are known. */
export function describe({ file, line, column, message }: Problem): string {
  return file === undefined ? message : `${[file, line, column].filter(Boolean).join(':')}: ${message}`;
}

export function refuse(message: string): never {
  throw new InputError(message);
}

/** `what` are the things of which there are more than fabplan takes. */
export const refuseMoreThan = (most: number, what: string): never =>
  refuse(`More than ${formatNumber(most)} ${what}, which is fabplan's limit.`);

export function refuseFile(file: string, message: string, line?: number): never {
  throw new InputError([{ file, line, message }]);
}

/** Gives the file and line to a problem that has none. */
export const located = (error: unknown, file: string, line?: number): unknown =>
  error instanceof InputError ? new InputError(error.problems.map((problem) => ({ file, line, ...problem }))) : error;

/** Runs `work`, and gives that position to a problem that has none. */
export function atPosition<T>(file: string, line: number | undefined, work: () => T): T {
  return orElse(work, (error) => {
    throw located(error, file, line);
  });
}

/** The value of `read`, or `otherwise` if that finds the input bad. */
export function orElse<T, U>(read: () => T, otherwise: (error: InputError) => U): T | U {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return otherwise(error);
    throw error;
  }
}

/** The value of `work`, or nothing if that finds the input bad. */
export const unlessRefused = <T>(work: () => T): T | undefined => orElse(work, () => undefined);

/** Parses an option's value if it has one, and names the option in any complaint. */
export function readOption<V extends string | undefined, T>(
  flag: string,
  typed: V,
  parse: (typed: string) => T,
): V extends string ? T : undefined {
  const read = (): T | undefined => (typed === undefined ? undefined : parse(typed));
  return orElse(read, ({ message }) => refuseFile(flag, message)) as never;
}
