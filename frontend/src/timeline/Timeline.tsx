import { ActionIcon, Button, Group, Text } from "@mantine/core";
import { IconArrowsHorizontal, IconZoomIn, IconZoomOut } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { memo, useSyncExternalStore } from "react";
import { isPassing } from "../api/client";
import type { RegionSpans } from "../api/types";
import { formatQuantity } from "../figures/format";
import { Failure } from "../ui/Failure";
import { Loaded } from "../ui/Loaded";
import { Panel, PanelNote } from "../ui/Panel";
import { zoomIn, zoomOut } from "./gestures";
import { regionsQuery, tracesQuery } from "./queries";
import { Tracks } from "./Tracks";
import { tracksOf } from "./traces";
import { type Viewport, widthOf, windowAround } from "./viewport";

const NO_REGIONS: RegionSpans[] = [];

interface Props {
  runId: string;
  /** More samples may come. */
  live: boolean;
  viewport: Viewport;
}

export const Timeline = memo(({ runId, live, viewport }: Props) => {
  const view = useSyncExternalStore(viewport.watch, viewport.current);
  const traces = useQuery({ ...tracesQuery(runId), select: tracksOf });
  const histograms = useQuery(tracesQuery(runId)).data?.some((trace) => trace.histogram);
  const { data: regions = NO_REGIONS, error, refetch } = useQuery(regionsQuery(runId, windowAround(view)));
  const empty = !traces.data?.length && regions.length === 0 && view.whole;

  const controls = (
    <Group gap="xs">
      <Text size="xs" c="dimmed" visibleFrom="md">
        Scroll or drag to zoom · Shift-drag to pan · Double-click to reset
      </Text>
      <Text size="xs" miw={52} ta="right" title="Time in view">
        {formatQuantity(widthOf(view.span), "s")}
      </Text>
      <ActionIcon.Group>
        <ActionIcon variant="default" size={30} aria-label="Zoom in" onClick={() => zoomIn(viewport)}>
          <IconZoomIn size={16} />
        </ActionIcon>
        <ActionIcon variant="default" size={30} aria-label="Zoom out" onClick={() => zoomOut(viewport)}>
          <IconZoomOut size={16} />
        </ActionIcon>
      </ActionIcon.Group>
      <Button
        size="xs"
        px="xs"
        variant={view.whole ? "light" : "default"}
        aria-pressed={view.whole}
        leftSection={<IconArrowsHorizontal size={16} />}
        onClick={() => viewport.reset()}
      >
        {live ? "Follow" : "Whole run"}
      </Button>
    </Group>
  );

  return (
    <Panel title="Traces" aside={!empty && controls}>
      {error && !isPassing(error) && (
        <Failure m="sm" title="Could not load the regions" error={error} retry={refetch} />
      )}
      <Loaded query={traces} what="traces" height={260}>
        {(all) =>
          empty ? (
            <PanelNote>
              {live
                ? "No samples yet. They appear here as they are taken."
                : histograms
                  ? "This run has only histograms, which have no times. Its experiment's page plots them."
                  : "This run has no traces. They come from a board's meter, or from probe sample in the workload."}
            </PanelNote>
          ) : (
            <Tracks runId={runId} traces={all} regions={regions} viewport={viewport} />
          )
        }
      </Loaded>
    </Panel>
  );
});
