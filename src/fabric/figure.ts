/** Where a figure comes from, from the firmest to the weakest. */
const BASES = ['measured', 'documented', 'fitted', 'assumed', 'placeholder'] as const;
export type Basis = (typeof BASES)[number];

/** A result is only as firm as its weakest input. */
export const weakest = (...bases: Basis[]): Basis => BASES.findLast((each) => bases.includes(each)) ?? BASES[0];

export interface Figure {
  value: number;
  basis: Basis;
  source: string;
}

/** An uncertain quantity. Nine outcomes in ten lie between `low` and `high`. */
export interface Range {
  low: number;
  likely: number;
  high: number;
}

export const exactly = (value: number): Range => ({ low: value, likely: value, high: value });

/** One line of the arithmetic behind a runtime or a bill. */
export interface Working {
  label: string;
  text: string;
  basis: Basis;
  source?: string;
}

/** A page of Microsoft Learn's Fabric documentation, with the date that the page carried. */
export const learn = (path: string, date: string): string => `https://learn.microsoft.com/fabric/${path} (${date})`;

export const documented = (value: number, source: string): Figure => ({ value, basis: 'documented', source });
