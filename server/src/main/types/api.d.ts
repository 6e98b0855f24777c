// The replies of /api, as far as the dashboard reads them.

/** A number that a double cannot spell as it was written. */
interface Exact {
  readonly rawJSON: string;
}
interface JSON {
  rawJSON(text: string): Exact;
  isRawJSON(value: unknown): value is Exact;
}
type Numeric = number | Exact;
type Json = null | boolean | string | Numeric | Json[] | JsonObject;
interface JsonObject {
  [key: string]: Json | undefined;
}

interface Problem {
  code?: string | null;
  message: string;
  hint?: string | null;
  line?: number;
  column?: number;
}
interface List<T> {
  items: T[];
  next_page_token: string | null;
  total: number;
}
interface Session {
  user: string;
  administrator: boolean;
  roles: string[];
  version: string;
  catalog_uri: string;
}

interface Table {
  id: string;
  database: string;
  namespace: string[];
  name: string;
  sql_name: string | null;
  kind: string;
  health: string;
  location: string | null;
  delta_version: Numeric | null;
  lag_seconds: Numeric | null;
  checked_at: string | null;
  refreshed_at: string | null;
  error: Problem | null;
  warnings: string[];
  last_run: RunSummary | null;
}
interface TableList extends List<Table> {
  counts: Record<string, number>;
}
interface TableDetail extends Table {
  format_version: number | null;
  metadata_location: string | null;
  columns: { id: number; name: string; type: string; required: boolean; doc: string | null }[];
  partitioning: string[];
  properties: Record<string, string>;
  rows: Numeric | null;
  data_files: Numeric | null;
  bytes: Numeric | null;
  may_refresh: boolean;
  may_drop: boolean;
  may_select: boolean;
  snippets: { engine: string; language: string; text: string }[];
}
interface Commit {
  delta_version: Numeric | null;
  committed_at: string | null;
  operation: string | null;
  snapshot_id: string | null;
  published_at: string | null;
  snapshot_operation: string | null;
  added_rows: Numeric | null;
  removed_rows: Numeric | null;
  total_rows: Numeric | null;
  lag_seconds: Numeric | null;
  pending: boolean;
}
interface LagPoint {
  time: string;
  lag_seconds: Numeric | null;
  failed: boolean;
}

interface Definition {
  name: string;
  comment: string | null;
  options: JsonObject;
}
interface Checks {
  status: string;
  checks: { name: string; status: string; detail: string | null; hint: string | null }[];
}
interface Principal {
  name: string;
  roles: string[];
  disabled: boolean;
}
interface Grant {
  privilege: string;
  future?: string | null;
  on: { type: string; id?: string | null; name?: string | null };
  to: { type: string; name: string };
}
interface SqlResult {
  columns: { name: string; type: string }[];
  rows: Json[][];
}
interface SqlReply {
  results: SqlResult[];
  warnings: string[];
  database: string;
  schema: string[];
}

interface Job {
  name: string;
  kind: string;
  comment: string | null;
  enabled: boolean;
  owner: string;
  schedule: string | null;
  time_zone: string;
  on_commit: string[];
  retries: number;
  retry_interval_seconds: Numeric;
  timeout_seconds: Numeric | null;
  webhook: Json;
  next_run_at: string | null;
  last_run: RunSummary | null;
  last_result: RunSummary | null;
  may_run: boolean;
  may_edit: boolean;
  left?: string | null;
  right?: string | null;
  options?: JsonObject;
  incremental?: boolean;
  definition?: string | null;
  parameters?: JsonObject;
}
interface RunSummary {
  id: string;
  job: string;
  kind: string;
  trigger: string;
  attempt: number;
  status: string;
  display_status: string;
  passed: boolean;
  queued_at: string;
  started_at: string | null;
  ended_at: string | null;
  summary: string | null;
}
interface Progress {
  phase: string | null;
  rows: Numeric | null;
  total_rows: Numeric | null;
  bytes: Numeric | null;
  steps: { name: string; status: string; rows: Numeric | null }[];
}
interface Run extends RunSummary {
  requested_by: string | null;
  server: string | null;
  progress: Progress | null;
  result: Comparison | PipelineResult | null;
  error: Problem | null;
  webhook: { status: string; attempts: number; detail: string | null } | null;
  may_cancel: boolean;
  may_retry: boolean;
  parameters: JsonObject | null;
}
interface Side {
  address: string | null;
  format: string;
  pin: { kind: string; value: Json } | null;
  proof: string | null;
  in_database: boolean;
  fallback: string | null;
}
interface Difference {
  kind: string;
  key: JsonObject;
  left: JsonObject | null;
  right: JsonObject | null;
  late: boolean | null;
}
interface Comparison {
  status: string;
  left_rows: Numeric | null;
  right_rows: Numeric | null;
  only_left: Numeric | null;
  only_right: Numeric | null;
  changed: Numeric | null;
  tolerated: Numeric | null;
  left: Side;
  right: Side;
  schema_differences: { column: string; left: string | null; right: string | null }[];
  changed_columns: Record<string, Numeric> | null;
  differences: Difference[];
  keys: Record<'left_duplicates' | 'right_duplicates' | 'left_nulls' | 'right_nulls', Numeric> | null;
  rounded_columns: string[];
  tolerances: Record<string, string>;
  length_only_columns: string[];
  skipped_columns: string[];
  warnings: string[];
}
interface Step {
  name: string;
  status: string;
  attempts: number;
  output: Json;
  error: Problem | null;
  warnings: string[];
}
interface PipelineResult {
  rows_read: Numeric;
  rows_written: Numeric;
  rows_rejected: Numeric;
  steps: Step[];
}
