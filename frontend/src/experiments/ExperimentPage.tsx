import { Box, Paper, Stack } from "@mantine/core";
import { IconBan, IconTrash } from "@tabler/icons-react";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { ChecksBadge, ChecksPanel } from "../answers/ChecksPanel";
import { ExportMenu } from "../answers/ExportMenu";
import { MediansPanel } from "../answers/MediansPanel";
import { PlotsPanel } from "../answers/PlotsPanel";
import type { Progress } from "../api/types";
import { formatCounted, formatQuantity } from "../figures/format";
import { StateBadge } from "../runs/StateBadge";
import { isFinal } from "../runs/states";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Loaded } from "../ui/Loaded";
import { Moment } from "../ui/Moment";
import { PageHeading } from "../ui/PageHeading";
import { Builds } from "./Builds";
import { CurrentRunPlot } from "./CurrentRunPlot";
import { DefinitionPanel } from "./DefinitionPanel";
import { ProgressBar } from "./ProgressBar";
import { cancelExperiment, deleteExperiment, progressQuery } from "./queries";
import { RunsPanel } from "./RunsPanel";
import { WaitingLanes } from "./Waiting";

export function ExperimentPage() {
  const { id } = useParams({ from: "/experiments/$id" });
  const query = useQuery(progressQuery(id));
  return (
    <Loaded query={query} what="experiment">
      {(progress) => (
        <Stack>
          <Heading progress={progress} />
          {progress.use && <Builds experimentId={id} />}
          {Boolean(progress.counts.queued) && <WaitingLanes experimentId={id} />}
          <Paper withBorder>
            <Box px="md" pt="md" pb="xs" style={{ borderBottom: "1px solid var(--line)" }}>
              <ProgressBar progress={progress} />
            </Box>
            <CurrentRunPlot experimentId={id} live={!isFinal(progress.state)} />
          </Paper>
          <ChecksPanel experimentId={id} />
          {Boolean(progress.counts.passed) && <PlotsPanel experimentId={id} />}
          {progress.total > 1 && <MediansPanel key={id} experimentId={id} />}
          <RunsPanel experimentId={id} total={progress.total} />
          <DefinitionPanel experimentId={id} />
        </Stack>
      )}
    </Loaded>
  );
}

function Heading({ progress }: { progress: Progress }) {
  const { id, name, state, total, owner, submitted_at, finished_at } = progress;
  const navigate = useNavigate();
  const client = useQueryClient();

  async function remove() {
    await deleteExperiment(id);
    client.removeQueries({ queryKey: ["experiments"] });
    await navigate({ to: "/", replace: true });
  }

  const actions = isFinal(state) ? (
    <ConfirmButton key="delete" label="Delete experiment" icon={<IconTrash size={16} />} action={remove}>
      <b>{name}</b> and its {formatCounted(total, "run")} are deleted for everyone, with all traces, logs and
      artifacts. This cannot be undone.
    </ConfirmButton>
  ) : (
    <ConfirmButton
      key="cancel"
      label="Cancel experiment"
      icon={<IconBan size={16} />}
      action={() => cancelExperiment(id)}
    >
      Runs under way are stopped, and queued ones never start. What has been recorded is kept.
    </ConfirmButton>
  );

  return (
    <PageHeading
      title={name}
      badge={
        <>
          <StateBadge state={state} />
          <ChecksBadge experimentId={id} />
        </>
      }
      actions={
        <>
          <ExportMenu experimentId={id} over={isFinal(state)} />
          {actions}
        </>
      }
    >
      {formatCounted(total, "run")} · Submitted by {owner} on <Moment at={submitted_at} />
      {finished_at &&
        ` · Took ${formatQuantity((Date.parse(finished_at) - Date.parse(submitted_at)) / 1000, "s")}`}
    </PageHeading>
  );
}
