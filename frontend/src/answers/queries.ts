import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "../api/client";

const path = (id: string) => ({ experiment_id: id });

export const checksQuery = (id: string) =>
  queryOptions({
    queryKey: ["experiment", id, "checks"],
    queryFn: () =>
      bodyOf(
        api.GET("/api/v1/experiments/{experiment_id}", {
          params: { path: path(id), query: { runs: false } },
        }),
      ),
    meta: { topic: `experiment:${id}`, pause: 2000 },
  });

export const summaryQuery = (id: string, offset: number, limit: number) =>
  queryOptions({
    queryKey: ["experiment", id, "summary", offset, limit],
    queryFn: () =>
      bodyOf(
        api.GET("/api/v1/experiments/{experiment_id}/summary", {
          params: { path: path(id), query: { main: true, offset, limit } },
        }),
      ),
    meta: { topic: `experiment:${id}`, pause: 2000 },
    placeholderData: keepPreviousData,
  });

export const picturePath = (id: string, number: number, form: "svg" | "pdf") =>
  `/api/v1/experiments/${id}/plots/${number}/${form}`;

export const plotsQuery = (id: string) =>
  queryOptions({
    queryKey: ["experiment", id, "plots"],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/experiments/{experiment_id}/plots", { params: { path: path(id) } })),
    meta: { topic: `experiment:${id}`, pause: 2000 },
  });

/** As a URL for an image, in which an SVG can neither run a script nor fetch anything. */
export const pictureQuery = (id: string, number: number) =>
  queryOptions({
    queryKey: ["experiment", id, "plots", number],
    queryFn: async () => {
      const svg = await bodyOf(
        api.GET("/api/v1/experiments/{experiment_id}/plots/{number}/{form}", {
          params: { path: { ...path(id), number, form: "svg" } },
          parseAs: "text",
        }),
      );
      return `data:image/svg+xml,${encodeURIComponent(String(svg))}`;
    },
    // Drawing takes the lab far longer than any table does.
    meta: { topic: `experiment:${id}`, pause: 5000 },
  });
