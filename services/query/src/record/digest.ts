import type {
  ApplicationStatement,
  ClusterStatement,
  EpisodeStatement,
  GapStatement,
  ObjectStatement,
} from "./entry.ts";
import { applicationSubject, IDS_PER_PARTITION } from "./keys.ts";

/** A change that was recorded at the digest's present time, and so is what brought the verdicts that follow it. */
export interface FreshChange extends Pick<ObjectStatement, "change" | "manager" | "gap"> {
  readonly version: number;
}

export interface ApplicationDigest {
  readonly name: string;
  readonly subject: string;
  stated: ApplicationStatement | undefined;
  /** The fingerprint of each verdict, by its object's subject. */
  readonly resources: Map<string, string>;
  /** The open ones by their object's subject, oldest first. */
  readonly episodes: Map<string, EpisodeStatement>;
}

/** As little of one cluster's record as it takes to tell, with no query, whether a finding says anything new. */
export interface Digest {
  readonly cluster: string;
  readonly partition: number;
  lastId: number;
  at: number;
  heardAt: number | null;
  restatingSince: number | null;
  auditedAt: number | null;
  status: ClusterStatement | undefined;
  lastGap: GapStatement | undefined;
  /** The fingerprint of each tracked object, by its subject. */
  readonly objects: Map<string, string>;
  fresh: Map<string, FreshChange>;
  readonly applications: Map<string, ApplicationDigest>;
}

export function emptyDigest(cluster: string, partition: number): Digest {
  return {
    cluster,
    partition,
    lastId: partition * IDS_PER_PARTITION,
    at: 0,
    heardAt: null,
    restatingSince: null,
    auditedAt: null,
    status: undefined,
    lastGap: undefined,
    objects: new Map(),
    fresh: new Map(),
    applications: new Map(),
  };
}

export function applicationIn(digest: Digest, name: string): ApplicationDigest {
  const known = digest.applications.get(name);
  if (known !== undefined) return known;
  const subject = applicationSubject(digest.cluster, name);
  const added: ApplicationDigest = { name, subject, stated: undefined, resources: new Map(), episodes: new Map() };
  digest.applications.set(name, added);
  return added;
}

export function openGap({ lastGap }: Digest): GapStatement | undefined {
  return lastGap?.endedAt === null ? lastGap : undefined;
}
