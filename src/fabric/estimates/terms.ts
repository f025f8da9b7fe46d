/** Every figure in the models. Sizes and rates are in megabytes as CSV (size.ts). */

export interface Term {
  label: string;
  unit: 's' | 'MB/s' | 'MB' | 'CU' | 'x' | '';
  /** For a fitted term, where the fit starts and what it falls back on without evidence. */
  value: number;
}

const factor = (label: string, value = 1): Term => ({ label, unit: 'x', value });

/** Fitted by scripts/fit.js, which writes the results to parameters.json. */
export const FITTED = {
  mashupStart: { label: 'Query start-up', unit: 's', value: 15 },
  mashupRate: { label: 'Standard engine throughput', unit: 'MB/s', value: 5 },
  gen1Speed: factor('Gen1 speed'),
  modernSpeed: factor('Modern Evaluator speed'),
  classicSpeed: factor('Gen2 speed in early 2024'),
  mashupDatabaseSpeed: factor('Query speed from a database'),
  mashupParquetSpeed: factor('Query speed from Parquet or Delta'),
  shapingSpeed: factor('Speed with steps that do not fold'),
  stagedRate: { label: 'Throughput out of staging', unit: 'MB/s', value: 10 },
  copyStart: { label: 'Copy start-up', unit: 's', value: 15 },
  streamRate: { label: 'Throughput of one copy stream', unit: 'MB/s', value: 20 },
  copyDatabaseSpeed: factor('Copy speed from a database'),
  copyParquetSpeed: factor('Copy speed from Parquet or Delta'),
  copyBinarySpeed: factor('Copy speed without parsing', 2),
  copyWarehouseSpeed: factor('Copy speed into a Warehouse'),
  sourceContention: { label: 'Slowdown for each extra stream on a database or service', unit: '', value: 0.05 },
  storageContention: { label: 'Slowdown for each extra stream on storage', unit: '', value: 0.01 },
  streamSize: { label: 'Stored size above which the service adds streams', unit: 'MB', value: 1000 },
  streamGrowth: { label: 'Streams grow with stored size, to the power of', unit: '', value: 0.75 },
  idleCost: { label: 'Billed units grow with waiting streams, to the power of', unit: '', value: 0.5 },
  fastCopyFileSpeed: factor('Fast Copy speed from files, against a copy activity'),
  fastCopyParquetSpeed: factor('Further factor for Fast Copy from Parquet or Delta'),
  // Notebooks, warehouses and semantic models.
  sparkFixed: { label: 'Spark time for a table of any size', unit: 's', value: 30 },
  sparkTable: { label: 'Each further table in Spark', unit: 's', value: 15 },
  sparkRate: { label: 'Spark throughput per vCore', unit: 'MB/s', value: 5 },
  nativeSpeed: { label: 'Speed of the native execution engine', unit: 'x', value: 2 },
  sparkNodeSize: { label: 'Size above which Spark scales past 8 vCores', unit: 'MB', value: 1000 },
  pythonFixed: { label: 'Python time for a table of any size', unit: 's', value: 10 },
  pythonTable: { label: 'Each further table in Python', unit: 's', value: 5 },
  pythonRate: { label: 'Python throughput on one vCore', unit: 'MB/s', value: 10 },
  pythonSerial: { label: 'Share of Python work that more vCores do not speed up', unit: '', value: 0.1 },
  warehouseTable: { label: 'Warehouse time for each table', unit: 's', value: 30 },
  warehouseRate: { label: 'Warehouse throughput', unit: 'MB/s', value: 200 },
  warehouseCu: { label: 'Draw of a warehouse that loads', unit: 'CU', value: 16 },
  framingTime: { label: 'Time of a Direct Lake refresh', unit: 's', value: 10 },
  framingCu: { label: 'Draw of a Direct Lake refresh', unit: 'CU', value: 8 },
  queryTime: { label: 'Time of a query on a model of 1 GB in memory', unit: 's', value: 0.2 },
  queryCu: { label: 'Draw of a query on a model in memory', unit: 'CU', value: 32 },
  directQueryTime: { label: 'Time of a DirectQuery query', unit: 's', value: 2 },
  directQueryCu: { label: 'Draw of a DirectQuery query, with its SQL endpoint', unit: 'CU', value: 32 },
} satisfies Record<string, Term>;

/** No published run pins these down. */
export const ASSUMED = {
  stagingStart: { label: 'Staging start-up', unit: 's', value: 20 },
  mashupFile: { label: 'Each further file in a query', unit: 's', value: 0.5 },
  copyFile: { label: 'Each further file in a copy', unit: 's', value: 0.05 },
  pagedRate: { label: 'Most that one stream gets from a REST API or SharePoint list', unit: 'MB/s', value: 0.2 },
  documentSpeed: factor('Speed parsing JSON or Excel', 0.5),
  bufferingSpeed: factor('Speed with a join, group or pivot that does not fold', 0.7),
  rowStoreSpeed: factor('Speed into a SQL database or SharePoint', 0.5),
  workbookOpen: { label: 'Finding and opening a workbook, in each query', unit: 's', value: 40 },
  furtherWorkbook: { label: 'Each further workbook in a query', unit: 's', value: 3 },
  optimizedCopySpeed: factor('Speed out of staging with optimized copy, from one published pair of runs', 4),
  partitionsAtOnce: { label: 'Partitions that run at once, from one published pair of runs', unit: '', value: 10 },
  slowSourceRate: { label: 'One stream from a slow server, as in one published Oracle copy', unit: 'MB/s', value: 0.7 },
  smallestStream: { label: 'Least data worth a stream', unit: 'MB', value: 10 },
  // Notebooks, warehouses and semantic models.
  computeFile: { label: 'Each further file in a notebook or a warehouse', unit: 's', value: 0.005 },
  sparkNodeGrowth: { label: "Spark's vCores grow with size, to the power of", unit: '', value: 0.5 },
  warehouseFullTable: { label: 'Size below which a table takes a warehouse less time', unit: 'MB', value: 1000 },
  warehouseLeastTable: { label: 'Warehouse time for the smallest table', unit: 's', value: 5 },
  queryGrowth: { label: "A query's time grows with the model, to the power of", unit: '', value: 0.5 },
  importFixed: { label: 'Time of an import refresh of any size', unit: 's', value: 20 },
  importRate: { label: 'Throughput of one import stream', unit: 'MB/s', value: 10 },
  importCu: { label: 'Draw of one import stream', unit: 'CU', value: 12 },
  modelCompression: { label: 'Size as CSV, over the size in memory', unit: 'x', value: 10 },
} satisfies Record<string, Term>;

export type TermName = keyof typeof FITTED | keyof typeof ASSUMED;

/** Models read terms through this, so that the fit can vary them and an estimate can list those it used. */
export type Use = (name: TermName) => number;

/** What every model comes down to. */
export interface Timing {
  overhead: number;
  megabytes: number;
  rate: number;
  /** Set where the source may be far slower than those that were measured. */
  slowestRate?: number;
}

export const secondsOf = ({ overhead, megabytes, rate }: Timing): number => overhead + megabytes / rate;
