import { writeFile } from "node:fs/promises";
import { apiTypes, GENERATED_FILE } from "./api-types.ts";

await writeFile(GENERATED_FILE, await apiTypes());
