import { Pagination, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Series, Summary } from "../api/types";
import { formatCount, MISSING } from "../figures/format";
import { SourceBadge } from "../figures/SourceBadge";
import { Failure } from "../ui/Failure";
import { Panel } from "../ui/Panel";
import { summaryQuery } from "./queries";
import { formatFigure, formatInterval } from "./words";

const PAGE_SIZE = 25;

export function MediansPanel({ experimentId }: { experimentId: string }) {
  const [page, setPage] = useState(1);
  const { data, error, refetch } = useQuery(summaryQuery(experimentId, (page - 1) * PAGE_SIZE, PAGE_SIZE));
  if (!data) return error && <Failure title="Could not load the medians" error={error} retry={refetch} />;
  if (data.metrics.length === 0) return null;
  const pages = Math.ceil(data.total / PAGE_SIZE);
  const aside =
    pages > 1 ? (
      <Pagination
        size="sm"
        gap={4}
        total={pages}
        value={page}
        onChange={setPage}
        getControlProps={(control) => ({ "aria-label": `${control} page of medians` })}
      />
    ) : (
      <Text size="xs" c="dimmed">
        Of the runs that passed, with 95% intervals from five runs on
      </Text>
    );
  return (
    <Panel title="Medians" aside={aside}>
      <Table.ScrollContainer minWidth={0} type="native" tabIndex={0}>
        <MedianTable summary={data} />
      </Table.ScrollContainer>
    </Panel>
  );
}

const keyOf = ({ metric, unit, source, scope, board_type }: Series) =>
  JSON.stringify([metric, unit, source, scope, board_type]);

function MedianTable({ summary: { by, groups, series } }: { summary: Summary }) {
  const differences = (one: Series) =>
    (["scope", "board_type"] as const)
      .filter((key) => series.some((other) => other.metric === one.metric && other[key] !== one[key]))
      .map((key) => one[key] ?? MISSING);
  return (
    <Table highlightOnHover verticalSpacing={6} style={{ whiteSpace: "nowrap" }}>
      <Table.Thead style={{ verticalAlign: "top" }}>
        <Table.Tr>
          {by.map((name) => (
            <Table.Th key={name}>{name}</Table.Th>
          ))}
          <Table.Th ta="right">Runs</Table.Th>
          {series.map((one) => (
            <Table.Th key={keyOf(one)} ta="right">
              <div>{one.metric}</div>
              <SourceBadge source={one.source} />
              <Text size="xs" c="dimmed">
                {differences(one).join(", ")}
              </Text>
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody style={{ verticalAlign: "top" }}>
        {groups.map(({ params, runs, passed }, place) => (
          <Table.Tr key={JSON.stringify(params)}>
            {by.map((name) => (
              <Table.Td key={name}>
                <Text inherit truncate maw={320} title={String(params[name])}>
                  {String(params[name])}
                </Text>
              </Table.Td>
            ))}
            <Table.Td ta="right">
              {passed < runs ? `${formatCount(passed)} of ${formatCount(runs)}` : formatCount(runs)}
            </Table.Td>
            {series.map((one) => (
              <Median key={keyOf(one)} series={one} place={place} />
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Median({
  series: { at, median, low, high, unit, doubts },
  place,
}: {
  series: Series;
  place: number;
}) {
  const index = at.indexOf(place);
  const reasons = Object.keys(doubts).filter((doubt) => doubts[doubt]?.includes(place));
  return (
    <Table.Td ta="right">
      {formatFigure(median[index], unit)}
      {low[index] != null && (
        <Text size="xs" c="dimmed">
          {formatInterval(low[index], high[index], unit)}
        </Text>
      )}
      {reasons.map((reason) => (
        <Text key={reason} size="xs" c="var(--mantine-color-orange-light-color)">
          {reason}
        </Text>
      ))}
    </Table.Td>
  );
}
