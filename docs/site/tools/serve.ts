// Serves build/site/ to this machine alone, as a static host would.
import {preview, type PreviewServer} from "vite";
import {base, output} from "../.vitepress/pages.ts";

/** Port 0 is any that is free. */
export async function serve(port: number): Promise<{address: string; server: PreviewServer}> {
  const server = await preview({
    configFile: false, appType: "mpa", base, build: {outDir: output},
    preview: {host: "localhost", port, strictPort: true, cors: false},
  });
  return {address: server.resolvedUrls!.local[0], server};
}

if (import.meta.main) {
  try {
    console.log(`The site is at ${(await serve(Number(process.argv[2]))).address} until you press Ctrl-C.`);
  } catch (error) {
    console.error(`run: ${(error as Error).message}; choose another with --port`);
    process.exit(1);
  }
}
