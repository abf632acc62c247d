import {
  type ApplicationStatement,
  applicationSubject,
  END_OF_TIME,
  type EpisodeStatement,
  isoTime,
  numberedSubject,
  parseStatement,
  presentResource,
  type ResourceStatement,
  searchKey,
  versionsOf,
} from "@driftline/history";
import { assembleReport, type Report, type ResourceVerdict } from "@driftline/model";
import { notFound, Refusal } from "@driftline/service";
import { outOfSight } from "@driftline/verdict/grace";
import { sql } from "kysely";
import { loadAuthors } from "./authors.ts";
import { entriesAsOf } from "./latest.ts";
import { type Params, type Query, type Reader, requireInWindow } from "./reader.ts";
import { IN_GAP_REASON, isStale, STALE_REASON, wasLongBlind } from "./staleness.ts";
import { withTrueUndo } from "./undo.ts";

export async function readReport(
  reader: Reader,
  { at, ...options }: Query<"getReport">,
  { cluster, application }: Params<"getReport">,
): Promise<Report> {
  await requireInWindow(reader, "at", at);
  const subject = applicationSubject(cluster, application);
  const time = at ?? END_OF_TIME - 1;
  // One statement, so that the application and its resources are of the same moment.
  const { rows } = await sql<{ id: number; at: number; kind: string; body: string; blind: boolean | null }>`
    select latest.*, ${at === undefined ? isStale(cluster) : wasLongBlind(searchKey(cluster), at)} as blind from (
      select ${subject}::text collate "C" as subject
      union all
      select subject from heads where parent = ${subject} and ended_at > ${time} and first_at <= ${time}
    ) wanted, lateral (
      select id, at, kind, body from entries where subject = wanted.subject and at <= ${time} order by at desc, id desc limit 1
    ) latest`.execute(reader.db);

  const head = rows.find(({ kind }) => kind === "application" || kind === "application-removed");
  if (head === undefined || !reader.viewer.seesApplication(cluster, application))
    throw notFound("such application", at);
  if (head.kind === "application-removed") throw await removed(reader, subject, time);
  const resources = rows
    .filter(({ kind }) => kind === "resource")
    .map(({ body }) => parseStatement<ResourceStatement>(body));
  const verdicts = await withEpisodes(reader, cluster, resources, head);
  const { verdict } = parseStatement<ApplicationStatement>(head.body);
  const shown = head.blind ? outOfSight(verdict, at === undefined ? STALE_REASON : IN_GAP_REASON) : verdict;
  return assembleReport(shown, verdicts, isoTime(head.at), options);
}

/** Says when the application was last there, which is the time to ask for. */
async function removed({ db }: Reader, subject: string, time: number): Promise<Refusal> {
  const last = await db
    .selectFrom("entries")
    .select("at")
    .where("subject", "=", subject)
    .where("kind", "=", "application")
    .where("at", "<=", time)
    .orderBy("at", "desc")
    .limit(1)
    .executeTakeFirst();
  const hint =
    last === undefined ? "" : ` Its last report is as of ${isoTime(last.at)}: ask with \`at\`, or \`show --at\`.`;
  return new Refusal(404, `The application was removed, and its history is kept.${hint}`);
}

/** An application's entry follows those of its episodes, so it marks their state at the same moment. */
async function withEpisodes(
  { db }: Reader,
  cluster: string,
  resources: readonly ResourceStatement[],
  asOf: { readonly id: number; readonly at: number },
): Promise<ResourceVerdict[]> {
  const wanted = resources.flatMap(({ episode }) =>
    episode === undefined ? [] : { subject: numberedSubject("episode", episode), at: asOf.at },
  );
  const entries = await entriesAsOf(db, wanted, asOf.id);
  const stated = entries.flatMap(({ body }) => (body === null ? [] : parseStatement<EpisodeStatement>(body)));
  const episodes = new Map<number | undefined, EpisodeStatement>(stated.map((episode) => [episode.id, episode]));
  const versions = [...stated.flatMap(versionsOf), ...resources.flatMap(({ versions = [] }) => versions)];
  const authors = await loadAuthors(db, versions);
  const presented = resources.map((resource) => ({
    judged: resource.verdict,
    shown: presentResource(resource, episodes.get(resource.episode), authors),
  }));
  return withTrueUndo(db, cluster, presented, asOf);
}
