import { Alert, Stack } from "@mantine/core";
import { IconBan, IconInfoCircle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import type { RunDetail } from "../api/types";
import { Builds } from "../experiments/Builds";
import { WaitingRun } from "../experiments/Waiting";
import { LogPanel } from "../log/LogPanel";
import { Timeline } from "../timeline/Timeline";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Loaded } from "../ui/Loaded";
import { TextLink } from "../ui/links";
import { Moment } from "../ui/Moment";
import { PageHeading } from "../ui/PageHeading";
import { Artifacts } from "./Artifacts";
import { Conditions } from "./Conditions";
import { Metrics } from "./Metrics";
import { runTitle } from "./naming";
import { cancelRun, runQuery } from "./queries";
import { Roles } from "./Roles";
import { isFullName } from "./roleNames";
import { StateBadge } from "./StateBadge";
import { isFinal, STATES } from "./states";
import { ThrottledBadge } from "./ThrottledBadge";
import { TraceSummaries } from "./TraceSummaries";
import { useViewportInUrl } from "./useViewportInUrl";

export function RunPage() {
  const { id } = useParams({ from: "/runs/$id" });
  const query = useQuery(runQuery(id));
  const viewport = useViewportInUrl();
  return (
    <Loaded query={query} what="run">
      {(run) => (
        <Stack>
          <RunHeading run={run} />
          {run.state === "queued" && <WaitingRun id={id} />}
          <Remarks run={run} />
          {Object.keys(run.roles).length > 0 && <Roles run={run} />}
          {!run.board && <Builds experimentId={run.experiment_id} />}
          {/* Why a workload failed is in its log, so that comes first. */}
          {run.state === "failed" && <Logs run={run} />}
          <Timeline runId={id} live={!isFinal(run.state)} viewport={viewport} />
          <Metrics run={run} />
          {run.state !== "failed" && <Logs run={run} />}
          {run.artifacts.length > 0 && <Artifacts run={run} />}
          {run.traces.length > 0 && (
            <TraceSummaries traces={run.traces.filter(({ name }) => isFullName(run, name))} />
          )}
          <Conditions run={run} />
        </Stack>
      )}
    </Loaded>
  );
}

function Logs({ run }: { run: RunDetail }) {
  const roles = Object.keys(run.roles);
  // No workload ran for a recording or an imported file.
  if (run.board === null && run.state === "passed" && run.log_bytes === 0) return null;
  if (roles.length === 0) return <LogPanel run={run} />;
  return roles.map((role) => <LogPanel key={role} run={run} role={role} />);
}

function RunHeading({ run }: { run: RunDetail }) {
  // Most files do not say when they were recorded.
  const imported = run.board === null && "file.format" in run.conditions;
  return (
    <PageHeading
      title={runTitle(run) || (imported ? "Imported run" : "First run")}
      parent={
        <TextLink to="/experiments/$id" params={{ id: run.experiment_id }}>
          {run.experiment_name}
        </TextLink>
      }
      badge={
        <>
          <StateBadge state={run.state} />
          <ThrottledBadge run={run} />
        </>
      }
      actions={
        !isFinal(run.state) && (
          <ConfirmButton label="Cancel run" icon={<IconBan size={16} />} action={() => cancelRun(run.id)}>
            The workload is stopped, and what it has recorded is kept. The experiment's other runs go on.
          </ConfirmButton>
        )
      }
    >
      {run.board && Object.keys(run.roles).length === 0 && `On ${run.board} · `}
      {imported ? `Imported from ${run.conditions.file} on ` : run.started_at ? "Started " : "Submitted "}
      <Moment at={imported ? run.submitted_at : (run.started_at ?? run.submitted_at)} />
    </PageHeading>
  );
}

function Remarks({ run }: { run: RunDetail }) {
  const { color, Icon, meaning } = STATES[run.state];
  const asWritten = { whiteSpace: "pre-wrap", overflowWrap: "anywhere" } as const;
  return (
    <>
      {run.reason && (
        <Alert color={color} icon={<Icon />} title={meaning} style={asWritten}>
          {run.reason}
        </Alert>
      )}
      {run.notes.length > 0 && (
        <Alert color="yellow" icon={<IconInfoCircle />} title="Notes" style={asWritten}>
          {run.notes.join("\n")}
        </Alert>
      )}
    </>
  );
}
