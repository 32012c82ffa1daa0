import { Table } from "@mantine/core";
import type { TraceSummary } from "../api/types";
import { formatCount, formatQuantity, MISSING } from "../figures/format";
import { SourceBadge } from "../figures/SourceBadge";
import { inTrackOrder, integralOf } from "../timeline/traces";
import { Panel } from "../ui/Panel";
import { useFirstFew } from "../ui/useFirstFew";

const COLUMNS: Record<string, (trace: TraceSummary) => string> = {
  Samples: (trace) => formatCount(trace.count),
  Gaps: (trace) => (trace.histogram ? MISSING : formatCount(trace.gaps)),
  Duration: (trace) => (trace.histogram ? MISSING : formatQuantity(trace.duration, "s")),
  Min: (trace) => formatQuantity(trace.min, trace.unit),
  Mean: (trace) => formatQuantity(trace.mean, trace.unit),
  p50: (trace) => formatQuantity(trace.p50, trace.unit),
  p99: (trace) => formatQuantity(trace.p99, trace.unit),
  Max: (trace) => formatQuantity(trace.max, trace.unit),
  Integral: (trace) => {
    const integral = integralOf(trace.unit);
    return integral ? formatQuantity(trace.integral, integral.unit) : MISSING;
  },
};

export function TraceSummaries({ traces }: { traces: TraceSummary[] }) {
  const [shown, more] = useFirstFew(inTrackOrder(traces), 50);
  return (
    <Panel title="Trace summaries">
      <Table.ScrollContainer minWidth={0} type="native" tabIndex={0}>
        <Table style={{ whiteSpace: "nowrap" }}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Trace</Table.Th>
              <Table.Th>Source</Table.Th>
              {Object.keys(COLUMNS).map((title) => (
                <Table.Th key={title} ta="right">
                  {title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {shown.map((trace) => (
              <Table.Tr key={trace.name}>
                <Table.Td>
                  {trace.name}
                  {trace.histogram && " (histogram)"}
                </Table.Td>
                <Table.Td>
                  <SourceBadge source={trace.source} />
                </Table.Td>
                {Object.entries(COLUMNS).map(([title, text]) => (
                  <Table.Td key={title} ta="right">
                    {text(trace)}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      {more}
    </Panel>
  );
}
