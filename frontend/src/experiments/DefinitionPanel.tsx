import { Code } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Definition } from "../api/types";
import { formatCount } from "../figures/format";
import { Entries, Entry } from "../ui/Entries";
import { Loaded } from "../ui/Loaded";
import { Panel, PanelNote } from "../ui/Panel";
import {
  describeBoard,
  describeCooldown,
  describeFile,
  describeMeter,
  describeRegion,
  describeRepeat,
  describeRule,
  listed,
  type Role,
  seconds,
  type Workload,
} from "./definition";
import { definitionQuery } from "./queries";

export function DefinitionPanel({ experimentId }: { experimentId: string }) {
  const query = useQuery(definitionQuery(experimentId));
  return (
    <Panel title="Definition">
      <Loaded query={query} what="definition">
        {(definition) =>
          definition ? (
            <Keys definition={definition as Definition} />
          ) : (
            <PanelNote>It was recorded or imported outside the scheduler, so it has none.</PanelNote>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Keys({ definition }: { definition: Definition }) {
  const { board, roles, workload, params, exclude, include, repeat, warmup, seed, regions } = definition;
  const boards = [board].flat().map(describeBoard);
  const named = <T,>(values: Record<string, T>, describe: (value: T) => string) =>
    lines(Object.entries(values).map(([name, value]) => `${name} ${describe(value)}`));
  return (
    <Entries>
      <Entry term={Array.isArray(board) ? "Board axis" : "Boards"}>
        {(workload || boards.some(Boolean)) && lines(boards.map((one) => one || "any"))}
      </Entry>
      <Entry term="Parameters">{named(params, (values) => `= ${listed([values].flat())}`)}</Entry>
      <Entry term="Excluded">{lines(exclude.map((rule) => describeRule(rule, " or ")))}</Entry>
      <Entry term="Included">{lines(include.map((rule) => describeRule(rule, " and ")))}</Entry>
      <Entry term="Repeat">{describeRepeat(repeat)}</Entry>
      <Entry term="Warm-up">{warmup > 0 && `${formatCount(warmup)} for each point`}</Entry>
      <Entry term="Seed of the order">{seed?.toString()}</Entry>
      <Entry term="Cool-down">{describeCooldown(definition.cooldown)}</Entry>
      <Entry term="Placement">
        {definition.placement === "one" ? "on one board" : "spread over like boards"}
      </Entry>
      <Entry term="Quiet">{definition.quiet && "nothing else runs on its host or meter"}</Entry>
      <Entry term="Priority">{definition.priority}</Entry>
      <Entry term="Queue deadline">{seconds(definition.deadline)}</Entry>
      <Entry term="After">{definition.after}</Entry>
      <Entry term="Timeout">{seconds(definition.timeout)}</Entry>
      <Entry term="Duration">{seconds(definition.duration)}</Entry>
      <Entry term="Idle baseline">{seconds(definition.idle)}</Entry>
      <Entry term="Regions">{named(regions, describeRegion)}</Entry>
      <Entry term="Battery">{definition.battery}</Entry>
      <Entry term="Labels">{named(definition.labels ?? {}, (value) => `= ${value}`)}</Entry>
      <Entry term="Meter">{describeMeter(definition.power)}</Entry>
      {workload && <WorkloadKeys workload={workload} />}
      {Object.entries(roles).map(([name, role]) => (
        <RoleKeys key={name} name={name} role={role} common={boards.some(Boolean)} />
      ))}
    </Entries>
  );
}

/** `common` is whether the experiment chooses boards for the roles that do not. */
function RoleKeys({ name, role, common }: { name: string; role: Role; common: boolean }) {
  return (
    <>
      <Entry term="Role">
        <b>{name}</b>
        {role.service && ", a service"}
      </Entry>
      <Entry term="Boards">{describeBoard(role.board) || (common ? "those of the experiment" : "any")}</Entry>
      <WorkloadKeys workload={role.workload} />
    </>
  );
}

function WorkloadKeys({ workload }: { workload: Workload }) {
  const script = (text: unknown) => text != null && <Code block>{String(text).trimEnd()}</Code>;
  return (
    <>
      <Entry term="Duration">{seconds(workload.duration)}</Entry>
      <Entry term="Built-in workload">{workload.use}</Entry>
      <Entry term="Files">{listed(workload.files.map(describeFile))}</Entry>
      <Entry term="Build">{script(workload.build)}</Entry>
      <Entry term="Set-up">{script(workload.setup)}</Entry>
      <Entry term="Run">{script(workload.run)}</Entry>
      <Entry term="Firmware">{script(workload.firmware)}</Entry>
      <Entry term="Teardown">{script(workload.teardown)}</Entry>
    </>
  );
}

function lines(texts: string[]) {
  return texts.length > 0 && [...new Set(texts)].map((text) => <div key={text}>{text}</div>);
}
