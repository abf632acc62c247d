import { docsPage } from "./docs-page.ts";
import { openApiDocument } from "./openapi.ts";

// The server imports this when first asked, since most never are.

const document = openApiDocument();

export const OPENAPI_JSON = JSON.stringify(document);
export const DOCS_HTML = docsPage(document);
export { DOCS_POLICY } from "./docs-page.ts";
