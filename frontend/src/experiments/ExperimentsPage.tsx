import { Code, EmptyState, Group, Paper, Stack, Table, Text } from "@mantine/core";
import { IconFlask } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import type { Progress } from "../api/types";
import { StateBadge } from "../runs/StateBadge";
import { isFinal } from "../runs/states";
import { Loaded } from "../ui/Loaded";
import { ButtonLink, TextLink } from "../ui/links";
import { Moment } from "../ui/Moment";
import { PageHeading } from "../ui/PageHeading";
import { Panel, PanelNote } from "../ui/Panel";
import { CurrentRunPlot } from "./CurrentRunPlot";
import { ProgressBar } from "./ProgressBar";
import { experimentsQuery } from "./queries";

const PAGE_SIZE = 25;

export function ExperimentsPage() {
  const { before } = useSearch({ from: "/" });
  const query = useQuery(experimentsQuery(PAGE_SIZE, before));
  return (
    <Stack>
      <PageHeading title="Experiments" />
      <Loaded query={query} what="experiments">
        {({ items: page, next }) => {
          if (page.length === 0 && !before) return <NoExperiments />;
          const featured = before ? undefined : (page.find(({ state }) => state === "running") ?? page[0]);
          return (
            <>
              {featured && <Featured key={featured.id} experiment={featured} />}
              <Paper withBorder>
                {page.length > 0 ? (
                  <ExperimentTable experiments={page} />
                ) : (
                  <PanelNote>There are no older ones.</PanelNote>
                )}
              </Paper>
              <Group justify="center" gap="xs">
                {before && (
                  <ButtonLink to="/" variant="default" size="xs">
                    Newest
                  </ButtonLink>
                )}
                {next && (
                  <ButtonLink to="/" search={{ before: next }} variant="default" size="xs">
                    Older
                  </ButtonLink>
                )}
              </Group>
            </>
          );
        }}
      </Loaded>
    </Stack>
  );
}

function Featured({ experiment: { id, name, state } }: { experiment: Progress }) {
  const title = (
    <TextLink to="/experiments/$id" params={{ id }}>
      {name}
    </TextLink>
  );
  return (
    <Panel title={title} aside={<StateBadge state={state} />}>
      <CurrentRunPlot experimentId={id} live={!isFinal(state)} />
    </Panel>
  );
}

function ExperimentTable({ experiments }: { experiments: Progress[] }) {
  return (
    <Table>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Experiment</Table.Th>
          <Table.Th w={120} visibleFrom="xs">
            State
          </Table.Th>
          <Table.Th w={{ base: "42%", xs: "28%" }}>Runs</Table.Th>
          <Table.Th w={120} visibleFrom="md">
            Owner
          </Table.Th>
          <Table.Th w={190} visibleFrom="sm">
            Submitted
          </Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {experiments.map((experiment) => (
          <Table.Tr key={experiment.id}>
            <Table.Td fw={500} style={{ overflowWrap: "anywhere" }}>
              <TextLink to="/experiments/$id" params={{ id: experiment.id }}>
                {experiment.name}
              </TextLink>
              {experiment.state === "passed" && experiment.checks_passed === false && (
                <Text size="xs" c="var(--mantine-color-error)">
                  A check did not pass
                </Text>
              )}
            </Table.Td>
            <Table.Td visibleFrom="xs">
              <StateBadge state={experiment.state} />
            </Table.Td>
            <Table.Td pt={13}>
              <ProgressBar progress={experiment} />
            </Table.Td>
            <Table.Td visibleFrom="md">{experiment.owner}</Table.Td>
            <Table.Td visibleFrom="sm" c="dimmed">
              <Moment at={experiment.submitted_at} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function NoExperiments() {
  return (
    <Paper withBorder>
      <EmptyState py={56} px="md" icon={<IconFlask />} title="No experiments yet">
        <EmptyState.Description>
          Start from a built-in one here, or run <Code>boardyard run FILE</Code> in a terminal.
        </EmptyState.Description>
        <EmptyState.Actions>
          <ButtonLink to="/experiments/new">Write the first experiment</ButtonLink>
        </EmptyState.Actions>
      </EmptyState>
    </Paper>
  );
}
