import { Badge, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Check } from "../api/types";
import { MISSING } from "../figures/format";
import { SourceBadge } from "../figures/SourceBadge";
import { Failure } from "../ui/Failure";
import { Panel } from "../ui/Panel";
import { checksQuery } from "./queries";
import { formatBounds, formatFigure, formatInterval } from "./words";

const COLORS = { passed: "teal", failed: "red", unsure: "orange", skipped: "gray" };
const FIGURE = { textAlign: "right", whiteSpace: "nowrap" } as const;

function VerdictBadge({ verdict, children }: { verdict: keyof typeof COLORS; children?: string }) {
  return (
    <Badge color={COLORS[verdict]} fz="xs" px={7} miw="max-content" data-verdict={verdict}>
      {children ?? verdict}
    </Badge>
  );
}

/** For beside an experiment's state, which is that of its runs alone. */
export function ChecksBadge({ experimentId }: { experimentId: string }) {
  const { data } = useQuery(checksQuery(experimentId));
  if (data?.state !== "passed") return null;
  const verdict = (["failed", "unsure"] as const).find((one) =>
    data.checks.some((check) => check.verdict === one),
  );
  return verdict ? <VerdictBadge verdict={verdict}>{`checks ${verdict}`}</VerdictBadge> : null;
}

export function ChecksPanel({ experimentId }: { experimentId: string }) {
  const { data, error, refetch } = useQuery(checksQuery(experimentId));
  if (!data) return error && <Failure title="Could not load the checks" error={error} retry={refetch} />;
  const { checks, skipped_checks } = data;
  if (checks.length + skipped_checks.length === 0) return null;
  return (
    <Panel title="Checks">
      <Table.ScrollContainer minWidth={720} type="native" tabIndex={0}>
        <Table>
          <Table.Thead>
            <Table.Tr>
              <Table.Th w={1}>Verdict</Table.Th>
              <Table.Th>Check</Table.Th>
              {["Value", "95% interval", "Bound", "Reference"].map((title) => (
                <Table.Th key={title} style={FIGURE}>
                  {title}
                </Table.Th>
              ))}
              <Table.Th w={1}>Source</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody style={{ verticalAlign: "top" }}>
            {checks.map((check) => (
              <CheckRow key={check.name} check={check} />
            ))}
            {skipped_checks.map(({ name, reason }) => (
              <Table.Tr key={name}>
                <Table.Td>
                  <VerdictBadge verdict="skipped" />
                </Table.Td>
                <Table.Td colSpan={6}>
                  {name}
                  <Aside text={reason} />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Panel>
  );
}

function CheckRow({ check }: { check: Check }) {
  const { name, verdict, reason, value, interval, unit, reference, baseline, source } = check;
  return (
    <Table.Tr>
      <Table.Td>
        <VerdictBadge verdict={verdict} />
      </Table.Td>
      <Table.Td>
        {name}
        <Aside text={reason} />
        {baseline && <Aside text={`Baseline: ${baseline.name}`} />}
      </Table.Td>
      <Table.Td style={FIGURE}>{formatFigure(value, unit)}</Table.Td>
      <Table.Td style={FIGURE}>{formatInterval(interval?.[0], interval?.[1], unit)}</Table.Td>
      <Table.Td style={FIGURE}>{formatBounds(check)}</Table.Td>
      <Table.Td ta="right">
        {reference ? formatFigure(reference.value, unit) : MISSING}
        {reference && <Aside text={reference.label} />}
      </Table.Td>
      <Table.Td>{source && <SourceBadge source={source} />}</Table.Td>
    </Table.Tr>
  );
}

function Aside({ text }: { text: string }) {
  return (
    <Text size="xs" c="dimmed" style={{ overflowWrap: "break-word" }}>
      {text}
    </Text>
  );
}
