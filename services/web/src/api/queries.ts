import type { Page } from "@driftline/api";
import {
  type InfiniteData,
  QueryCache,
  QueryClient,
  type UseInfiniteQueryResult,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from "@tanstack/react-query";
import { SECOND } from "../format/time.ts";
import { ApiError, type ApiPath, get, type Input, type Output } from "./client.ts";

/** Some changes, such as a new Pod, cause no event. */
const REFRESH_MS = 20 * SECOND;

export function createQueryClient(onError?: (error: Error) => void): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({ onError }),
    defaultOptions: {
      // The server may be on this machine, where the browser's being offline does not matter.
      mutations: { networkMode: "always" },
      queries: {
        networkMode: "always",
        refetchInterval: REFRESH_MS,
        retry: (failures, error) => failures < 1 && !(error instanceof ApiError && (error.status ?? 500) < 500),
      },
    },
  });
}

export function useApi<Path extends ApiPath>(
  path: Path,
  parameters: Input<Path>,
  { enabled = true } = {},
): UseQueryResult<Output<Path>> {
  return useQuery({
    queryKey: [path, parameters],
    queryFn: ({ signal }) => get(path, parameters, { signal }),
    enabled,
  });
}

type ListPath = { [Path in ApiPath]: Output<Path> extends Page<unknown> ? Path : never }[ApiPath];
type Item<Path extends ListPath> = Output<Path>["items"][number];

export type ListResult<T> = UseInfiniteQueryResult<readonly T[]>;

/** A list, with the pages that have been asked for so far joined. */
export function useList<Path extends ListPath>(
  path: Path,
  parameters: Input<Path>,
  { enabled = true } = {},
): ListResult<Item<Path>> {
  return useInfiniteQuery({
    queryKey: [path, parameters, "pages"],
    initialPageParam: undefined,
    queryFn: ({ signal, pageParam }: { signal: AbortSignal; pageParam: string | undefined }) =>
      get(path, { ...parameters, cursor: pageParam }, { signal }),
    getNextPageParam: (page: Output<Path>) => page.next ?? undefined,
    select: joinPages<Path>,
    enabled,
  });
}

function joinPages<Path extends ListPath>({ pages }: InfiniteData<Output<Path>>): readonly Item<Path>[] {
  return pages.flatMap((page): readonly Item<Path>[] => page.items);
}

export async function getAll<Path extends ListPath>(
  path: Path,
  parameters: Input<Path>,
  signal?: AbortSignal,
): Promise<Item<Path>[]> {
  const items: Item<Path>[] = [];
  let cursor: string | undefined;
  do {
    const page = await get(path, { ...parameters, cursor }, { signal });
    items.push(...page.items);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  return items;
}
