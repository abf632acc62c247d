import { clipText } from "@driftline/history";
import { highestSeverity, SEVERITIES, type Severity } from "@driftline/model";
import { linkTo } from "./links.ts";
import type { Notice } from "./read-notices.ts";

/** The same news of one application, or of whole clusters, wherever it holds. */
interface MessageSection {
  readonly application: string | undefined;
  readonly clusters: string[];
  readonly severity: Severity | undefined;
  readonly lines: readonly string[];
}

// Slack takes 50 blocks, 3,000 characters in one and about 13,000 in all, and cuts `text` at 4,000.
const MAX_SECTIONS = 20;
const MAX_SECTION_LENGTH = 2_900;
const MAX_BLOCKS_LENGTH = 9_000;
const MAX_TEXT_LENGTH = 3_900;
const MAX_LINE_LENGTH = 450;
const MAX_LINK_LENGTH = 1_000;
const MAX_NAMED_CLUSTERS = 5;

/** The worst comes first. All but Driftline's own links is plain text, so that nothing from a cluster becomes markup. */
export function slackMessage(notices: readonly Notice[], pageUrl: string) {
  const rank = ({ severity }: MessageSection): number => (severity ? SEVERITIES.indexOf(severity) : -1);
  const sections = sectionsOf(notices).sort((left, right) => rank(right) - rank(left));
  const parts: { readonly text: string; readonly link: string }[] = [];
  let length = 0;
  for (const section of sections.slice(0, MAX_SECTIONS)) {
    const text = fit([headingOf(section), ...section.lines].map(escapeLine), MAX_SECTION_LENGTH);
    const link = linkOf(section, pageUrl);
    length += text.length + link.length;
    if (length > MAX_BLOCKS_LENGTH) break;
    parts.push({ text, link });
  }
  const rest = sections.slice(parts.length).map(headingOf);
  if (rest.length > 0)
    parts.push({ text: fit([`And ${rest.length} more:`, ...rest].map(escapeLine), MAX_SECTION_LENGTH), link: pageUrl });

  const blocks = parts.flatMap(({ text, link }) => [
    { type: "section", text: { type: "plain_text", text, emoji: false } },
    { type: "context", elements: [{ type: "mrkdwn", text: `<${link}|Open in Driftline>`, verbatim: true }] },
  ]);
  const text = fit(
    parts.flatMap(({ text, link }) => [...text.split("\n"), link]),
    MAX_TEXT_LENGTH,
  );
  return { text, mrkdwn: false, parse: "none", unfurl_links: false, unfurl_media: false, blocks };
}

function sectionsOf(notices: readonly Notice[]): MessageSection[] {
  const byLocation = new Map<string, Notice[]>();
  for (const notice of notices) {
    const key = JSON.stringify([notice.cluster, notice.application]);
    byLocation.set(key, [...(byLocation.get(key) ?? []), notice]);
  }
  const sections = new Map<string, MessageSection>();
  for (const here of byLocation.values()) {
    const { cluster = "", application } = here[0] ?? {};
    const lines = here.flatMap((notice) => notice.lines.map((line, index) => `${index === 0 ? "• " : "    "}${line}`));
    const key = JSON.stringify([application, lines]);
    const severity = highestSeverity(here.map((notice) => notice.severity));
    const section = sections.get(key) ?? { application, clusters: [], severity, lines };
    section.clusters.push(cluster);
    sections.set(key, section);
  }
  return [...sections.values()];
}

function headingOf({ application, clusters, severity }: MessageSection): string {
  const unnamed = clusters.length - MAX_NAMED_CLUSTERS;
  const named = `${clusters.slice(0, MAX_NAMED_CLUSTERS).join(", ")}${unnamed > 0 ? ` and ${unnamed} more` : ""}`;
  const where = clusters.length > 1 ? `${clusters.length} clusters: ${named}` : named;
  const subject =
    application === undefined ? (clusters.length > 1 ? where : `Cluster ${where}`) : `${application} on ${where}`;
  return severity === undefined ? subject : `[${severity}] ${subject}`;
}

function linkOf({ application, clusters: [cluster = ""] }: MessageSection, pageUrl: string): string {
  const link = linkTo(pageUrl, { cluster, application });
  return link.length > MAX_LINK_LENGTH ? pageUrl : link;
}

function fit(lines: readonly string[], most: number): string {
  let length = 0;
  const count = lines.findIndex((line) => {
    length += line.length + 1;
    return length > most;
  });
  return (count === -1 ? lines : [...lines.slice(0, count), `… ${lines.length - count} more lines`]).join("\n");
}

/** Receivers that copy Slack's format ignore its switches, and know mentions by `@` alone: a zero-width space ends those. */
function escapeLine(line: string): string {
  return clipText(line.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Surrogate}]/gu, " "), MAX_LINE_LENGTH)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/(?<!\w)@/g, "@\u200b");
}
