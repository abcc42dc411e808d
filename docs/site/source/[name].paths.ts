// A page for each source file and folder that the Markdown links to or lists, so that no link leaves the site.
import {posix} from "node:path";
import {addressOf, find, isFolder, linksIn, listedIn, pageFor, pages, read, sourceName} from "../.vitepress/pages.ts";

const languages: Record<string, string> = {
  ".cpp": "cpp", ".hpp": "cpp", ".py": "python", ".sh": "sh", ".cmake": "cmake", ".ts": "ts", ".js": "js",
  ".css": "css", ".vue": "vue", ".yml": "yaml", ".json": "json", ".toml": "toml",
};

const isShown = (path: string): boolean => !/\.(svg|png|safetensors|gz|zip)$|__pycache__/.test(path);
const entriesOf = (folder: string): string[] => find(`${folder}/*`).filter(isShown);

function contentOf(path: string): string {
  if (isFolder(path)) {
    return entriesOf(path).map((entry) => `- [\`${posix.basename(entry)}\`](${addressOf(entry)})`).join("\n");
  }
  const fence = "`".repeat(8), language = path.endsWith("CMakeLists.txt") ? "cmake" : languages[posix.extname(path)];
  return `${fence}${language ?? "text"} whole-file\n${read(path)}\n${fence}`;
}

export default {
  paths(): {params: {name: string; title: string}; content: string}[] {
    const wanted = new Set<string>();
    const want = (path: string): void => {
      if (!isShown(path) || pageFor(path) !== undefined) return;
      wanted.add(path);
      if (isFolder(path)) entriesOf(path).forEach(want);
    };
    for (const page of pages) [...linksIn(page), ...listedIn(read(page))].forEach(want);
    return [...wanted].map((path) => ({
      params: {name: sourceName(path), title: path},
      content: `# \`${path}\`\n\n${contentOf(path)}`,
    }));
  },
};
