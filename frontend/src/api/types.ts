import type { components } from "./schema.gen";

type Schemas = components["schemas"];

export type Board = Schemas["BoardStatus"];
export type Build = Schemas["BuildStatus"];
/** The client gives a pair as a plain array. */
export type Check = Omit<Schemas["CheckResult"], "interval" | "points"> & { interval: number[] | null };
export type Definition = Schemas["Experiment"];
export type ErrorBody = Schemas["ErrorBody"];
export type LabFile = Schemas["File"];
export type Metric = Schemas["Metric"] | Schemas["DerivedMetric"];
export type Overview = Schemas["OverviewBody"];
export type PlotEntry = Schemas["PlotEntry"];
export type Problem = Pick<Schemas["Problem"], "message" | "line">;
export type Progress = Schemas["Progress"];
export type RegionSpans = Schemas["RegionSpans"];
export type Run = Schemas["RunResult"];
export type RunDetail = Schemas["RunDetail"];
export type Series = Schemas["Series"];
export type Source = Schemas["Source"];
export type State = Schemas["State"];
export type Summary = Schemas["Summary"];
export type Trace = Schemas["TraceInfo"];
export type TraceSummary = Schemas["TraceSummary"];
export type Waiting = Schemas["Waiting"];
