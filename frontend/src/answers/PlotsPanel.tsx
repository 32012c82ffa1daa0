import { Anchor, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { PlotEntry } from "../api/types";
import { Failure } from "../ui/Failure";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { useFirstFew } from "../ui/useFirstFew";
import { picturePath, pictureQuery, plotsQuery } from "./queries";

const NONE: PlotEntry[] = [];

export function PlotsPanel({ experimentId }: { experimentId: string }) {
  const { data: plots = NONE, error, refetch } = useQuery(plotsQuery(experimentId));
  const [shown, more] = useFirstFew(plots, 8);
  if (plots.length === 0)
    return error && <Failure title="Could not load the plots" error={error} retry={refetch} />;
  const aside = plots[0]?.default && (
    <Text size="xs" c="dimmed">
      The lab's choice. The key <code>plots</code> makes your own.
    </Text>
  );
  return (
    <Panel title="Plots" aside={aside}>
      <Group p="xs" gap="xs" align="flex-start">
        {shown.map((plot) => (
          <Picture key={plot.number} experimentId={experimentId} plot={plot} />
        ))}
      </Group>
      {more}
    </Panel>
  );
}

function Picture({ experimentId, plot: { number, title } }: { experimentId: string; plot: PlotEntry }) {
  const query = useQuery(pictureQuery(experimentId, number));
  return (
    <figure style={{ margin: 0, maxWidth: "100%", minWidth: "min(420px, 100%)" }}>
      <Loaded query={query} what="plot" height={310}>
        {(url) => (
          <img
            src={url}
            alt={title}
            style={{ display: "block", maxWidth: "100%", borderRadius: 4, zoom: 0.96 }}
          />
        )}
      </Loaded>
      <Group component="figcaption" gap="xs" px={8} pt={4}>
        {(["svg", "pdf"] as const).map((form) => (
          <Anchor
            key={form}
            size="xs"
            href={picturePath(experimentId, number, form)}
            download
            aria-label={`${form.toUpperCase()} of ${title}`}
          >
            {form.toUpperCase()}
          </Anchor>
        ))}
      </Group>
    </figure>
  );
}
