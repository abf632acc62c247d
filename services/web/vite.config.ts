import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.DRIFTLINE_SERVER ?? "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  // The content security policy allows no `data:` URL, so no asset may be inlined.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  server: { proxy: { "/api": server, "/docs": server, "/openapi.json": server } },
});
