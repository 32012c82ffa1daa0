import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { plotsQuery } from "./queries";

const FORMATS = {
  html: "Report (HTML)",
  pdf: "Plots (PDF)",
  svg: "Plots (SVG)",
  csv: "Runs (CSV)",
  parquet: "Runs (Parquet)",
  junit: "JUnit XML",
  bencher: "Bencher JSON",
  crate: "Everything (RO-Crate)",
};

export function ExportMenu({ experimentId, over }: { experimentId: string; over: boolean }) {
  const { data: plots } = useQuery(plotsQuery(experimentId));
  const lacking = [...(plots?.length ? [] : ["pdf", "svg"]), ...(over ? [] : ["crate"])];
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button size="xs" variant="default" leftSection={<IconDownload size={16} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(FORMATS)
          .filter(([format]) => !lacking.includes(format))
          .map(([format, label]) => (
            <Menu.Item
              key={format}
              component="a"
              href={`/api/v1/experiments/${experimentId}/export?format=${format}`}
              download
            >
              {label}
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  );
}
