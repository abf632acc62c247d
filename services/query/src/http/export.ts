import { Readable } from "node:stream";
import { EXPORT_MEDIA_TYPES, type ExportFormat, type Page } from "@driftline/api";
import { stringifyJson } from "@driftline/model";
import type { Paging } from "../read/paging.ts";
import type { Reader } from "../read/reader.ts";
import { type Columns, csvLine } from "./csv.ts";
import type { Exchange } from "./route.ts";

const ACCEPTED = new Map<string, ExportFormat>([
  ...(["json", "csv", "jsonl"] as const).map((format) => [EXPORT_MEDIA_TYPES[format], format] as const),
  ["application/jsonl", "jsonl"],
]);
const EXPORT_PAGE = 200;

function acceptedFormat(accept = ""): ExportFormat {
  const offers = accept
    .toLowerCase()
    .split(",")
    .flatMap((range) => {
      const format = ACCEPTED.get(range.replace(/;.*/s, "").trim());
      const weight = Number(/;\s*q=([\d.]+)/.exec(range)?.[1] ?? 1);
      return format !== undefined && weight > 0 ? [{ format, weight }] : [];
    });
  return offers.sort((left, right) => right.weight - left.weight)[0]?.format ?? "json";
}

/**
 * A handler that answers with one page, or streams them all as a file. A page is read only when the last has been taken,
 * so a slow reader holds no connection to the database. A fault on the way breaks the transfer: a short file
 * never looks whole.
 */
export function exportable<Item, Query extends Paging, Params>(
  name: string,
  columns: NoInfer<Columns<Item>>,
  list: (reader: Reader, query: Query, params: Params) => Promise<Page<Item>>,
) {
  return async (exchange: Exchange, query: Query & { readonly format?: ExportFormat }, params: Params) => {
    const { request, reply, gate, viewer } = exchange;
    const format = query.format ?? acceptedFormat(request.headers.accept);
    reply.header("vary", "accept");
    if (format === "json") return list(exchange, query, params);

    const cells = Object.values(columns);
    const lineOf = (item: Item): string =>
      format === "csv" ? csvLine(cells.map((cell) => cell(item))) : `${stringifyJson(item)}\n`;
    let page = await list(exchange, { ...query, limit: EXPORT_PAGE }, params);
    async function* chunks(): AsyncGenerator<string> {
      if (format === "csv") yield `${Object.keys(columns).join(",")}\r\n`;
      for (;;) {
        yield page.items.map(lineOf).join("");
        if (page.next === null) return;
        if (!(await gate.stillAdmits(request, viewer))) throw new Error("the token no longer allows this export");
        page = await list(exchange, { ...query, cursor: page.next, limit: EXPORT_PAGE }, params);
      }
    }
    await reply
      .type(`${EXPORT_MEDIA_TYPES[format]}; charset=utf-8`)
      .header("content-disposition", `attachment; filename="${name}.${format}"`)
      .send(Readable.from(chunks(), { objectMode: false }));
    return undefined;
  };
}
