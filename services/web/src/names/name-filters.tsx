import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { get } from "../api/client.ts";
import { MINUTE } from "../format/time.ts";
import { Link } from "../routing/link.tsx";
import { hrefWith, useParams } from "../routing/location.ts";
import type { ApplicationAddress } from "../routing/routes.ts";
import { TextFilter } from "../ui/filters.tsx";
import { Empty } from "../ui/states.tsx";
import {
  type KnownNames,
  knownNames,
  NAME_FILTERS,
  type NameFilter,
  resolveName,
  similarNames,
} from "./known-names.ts";

const RECENT_ROWS = 200;
const MOST_APPLICATIONS = 1000;
const MOST_SUGGESTED = 3;

export interface NameFilters {
  readonly names: readonly NameFilter[];
  readonly known: KnownNames | undefined;
  /** The filters that are set, each in the letter case that the server knows. */
  readonly values: { readonly [filter in NameFilter]?: string };
}

/** `within` is what the view's own address has settled. */
export function useNameFilters(names: readonly NameFilter[], within: Partial<ApplicationAddress> = {}): NameFilters {
  const params = useParams();
  const { data: known } = useQuery({
    queryKey: ["known names", within, names],
    meta: { ignoresEvents: true },
    refetchInterval: MINUTE,
    async queryFn({ signal }) {
      const recent = { ...within, limit: RECENT_ROWS };
      const [fleet, applications, episodes, changes] = await Promise.all([
        get("/fleet", {}, { signal }),
        names.includes("label") ? get("/applications", { limit: MOST_APPLICATIONS }, { signal }) : { items: [] },
        get("/drifts", recent, { signal }),
        get("/changes", recent, { signal }),
      ]);
      return knownNames({ fleet, applications: applications.items, episodes: episodes.items, changes: changes.items });
    },
  });
  const values = names
    .map((name) => [name, resolveName(params.get(name) ?? "", known?.[name] ?? [])])
    .filter(([, value]) => value);
  return { names, known, values: Object.fromEntries(values) };
}

export function NameFields({ filters: { names, known } }: { readonly filters: NameFilters }): ReactNode {
  return names.map((name) => (
    <TextFilter key={name} name={name} label={NAME_FILTERS[name]} suggestions={known?.[name] ?? []} />
  ));
}

/** Says that the filters match nothing, and offers the whole names of which a part was typed. */
export function NoMatch({ filters: { names, known, values } }: { readonly filters: NameFilters }): ReactNode {
  const suggestions = names.flatMap((name) =>
    (values[name] ? similarNames(values[name], known?.[name] ?? []) : [])
      .slice(0, MOST_SUGGESTED)
      .map((value) => ({ name, value })),
  );
  return (
    <Empty icon="search" title="Nothing matches">
      {Object.keys(values).length > 0 && <p>A filter matches a whole name.</p>}
      {suggestions.map(({ name, value }) => (
        <p key={name + value}>
          Did you mean the {name} <Link href={hrefWith({ [name]: value })}>{value}</Link>?
        </p>
      ))}
    </Empty>
  );
}
