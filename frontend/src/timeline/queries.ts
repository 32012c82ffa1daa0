import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "../api/client";
import type { Span } from "./viewport";

/** About one for each pixel of the view. A window is two to four times as wide as the view. */
const POINTS = { whole: 2048, window: 4096, regions: 1024 };

export const tracesQuery = (id: string) =>
  queryOptions({
    queryKey: ["run", id, "traces"],
    queryFn: () => bodyOf(api.GET("/api/v1/runs/{run_id}/traces", { params: { path: { run_id: id } } })),
    meta: { topic: `run:${id}`, pause: 100 },
  });

/** Without a span, of the whole trace: following a live run takes one request for each change. */
export const overviewQuery = (id: string, name: string, span?: Span) =>
  queryOptions({
    queryKey: ["run", id, "overview", name, span],
    queryFn: ({ signal }) => {
      const query = { name, ...span, points: span ? POINTS.window : POINTS.whole };
      return bodyOf(
        api.GET("/api/v1/runs/{run_id}/trace/overview", { params: { path: { run_id: id }, query }, signal }),
      );
    },
    meta: { topic: `run:${id}`, pause: 0 },
    placeholderData: keepPreviousData,
    // Comparing thousands of numbers costs more than drawing them.
    structuralSharing: false,
    gcTime: 15_000,
  });

export const integralQuery = (id: string, name: string, span?: Span) =>
  queryOptions({
    queryKey: ["run", id, "integral", name, span],
    queryFn: ({ signal }) => {
      const query = { name, ...span };
      return bodyOf(
        api.GET("/api/v1/runs/{run_id}/trace/integral", { params: { path: { run_id: id }, query }, signal }),
      );
    },
    meta: { topic: `run:${id}`, pause: 400 },
    placeholderData: keepPreviousData,
  });

export const regionsQuery = (id: string, span?: Span) =>
  queryOptions({
    queryKey: ["run", id, "regions", span],
    queryFn: ({ signal }) => {
      const query = { ...span, points: POINTS.regions };
      return bodyOf(
        api.GET("/api/v1/runs/{run_id}/regions", { params: { path: { run_id: id }, query }, signal }),
      );
    },
    meta: { topic: `run:${id}`, pause: 200 },
    placeholderData: keepPreviousData,
  });
