import { Center, Group, Text } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import { queryOptions, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Run } from "../api/types";
import { runTitle } from "../runs/naming";
import { ThrottledBadge } from "../runs/ThrottledBadge";
import { overviewQuery, tracesQuery } from "../timeline/queries";
import classes from "../timeline/Timeline.module.css";
import { Track } from "../timeline/Track";
import { tracksOf } from "../timeline/traces";
import { Viewport } from "../timeline/viewport";
import { Loaded } from "../ui/Loaded";
import { ButtonLink } from "../ui/links";
import { currentRun } from "./currentRun";
import { fetchLatestRuns } from "./queries";

const PLOT_HEIGHT = 170;
/** With its two lines of headings. Held in every state, so that the page does not jump. */
const HEIGHT = PLOT_HEIGHT + 80;

const currentRunQuery = (id: string) =>
  queryOptions({
    queryKey: ["experiment", id, "current run"],
    queryFn: async ({ client, queryKey }): Promise<Run | null> => {
      const runs = await fetchLatestRuns(id);
      const watched = client.getQueryData<Run | null>(queryKey) ?? null;
      const run = currentRun(runs, watched?.id) ?? watched;
      if (run && run.id !== watched?.id) {
        // The last run's plot stays until the next one's can take its place.
        const [first] = tracksOf(await client.fetchQuery(tracesQuery(run.id)));
        if (first) await client.prefetchQuery(overviewQuery(run.id, first.name));
      }
      return run;
    },
    meta: { topic: `experiment:${id}`, pause: 700 },
  });

/** The first trace, which is the power where there is a meter, of an experiment's current or latest run. */
export function CurrentRunPlot({ experimentId, live }: { experimentId: string; live: boolean }) {
  const query = useQuery(currentRunQuery(experimentId));
  return (
    <Loaded query={query} what="run" height={HEIGHT}>
      {(run) =>
        run ? (
          <RunPlot key={run.id} run={run} />
        ) : (
          <Center h={live ? HEIGHT : 64} px="md" fz="sm" c="dimmed" ta="center">
            {live
              ? "No run has started yet. Runs wait for an idle board that fits, and for their build if they have one."
              : "No run started."}
          </Center>
        )
      }
    </Loaded>
  );
}

function RunPlot({ run }: { run: Run }) {
  const [viewport] = useState(() => new Viewport());
  const traces = useQuery({ ...tracesQuery(run.id), select: tracksOf });
  const running = run.state === "running";
  return (
    <div style={{ minHeight: HEIGHT }}>
      <Group justify="space-between" wrap="nowrap" gap="xs" pl="md" pr="xs" pt={8}>
        <Text size="sm" c="dimmed" truncate mr="auto">
          {[running ? "Now running" : "Latest run", runTitle(run), run.board].filter(Boolean).join(" · ")}
        </Text>
        <ThrottledBadge run={run} />
        <ButtonLink
          to="/runs/$id"
          params={{ id: run.id }}
          size="compact-sm"
          variant="subtle"
          flex="none"
          rightSection={<IconArrowRight size={14} />}
        >
          Open run
        </ButtonLink>
      </Group>
      <Loaded query={traces} what="traces" height={PLOT_HEIGHT}>
        {([first]) =>
          first ? (
            <div className={classes.tracks}>
              <Track
                key={first.name}
                runId={run.id}
                trace={first}
                viewport={viewport}
                index={0}
                height={PLOT_HEIGHT}
              />
            </div>
          ) : (
            <Center h={PLOT_HEIGHT} fz="sm" c="dimmed">
              {running
                ? "No samples yet."
                : run.traces.length > 0
                  ? "This run has no samples over time."
                  : "This run has no traces."}
            </Center>
          )
        }
      </Loaded>
    </div>
  );
}
