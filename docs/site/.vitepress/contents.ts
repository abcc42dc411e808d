// The order of the pages, for the sidebar and the PDF. It comes from the folders and from the manual's index.
import {addressOf, find, linksIn, pages, read} from "./pages.ts";

export interface Part {
  text: string;
  items: {text: string; link: string}[];
}

const titleOf = (page: string): string => (/^# (.*)/m.exec(read(page))?.[1] ?? page).replaceAll("`", "");

const placed = new Set(["docs/site/home.md"]);

/** A page stands in the first part that names it. */
function part(text: string, named: string[]): Part {
  const own = [...new Set(named)].filter((page) => pages.includes(page) && !placed.has(page));
  for (const page of own) placed.add(page);
  return {text, items: own.map((page) => ({text: titleOf(page), link: addressOf(page)}))};
}

const manualSections = read("docs/README.md").split(/^## /m).slice(1);

export const contents: Part[] = [
  part("The book", ["tutorials/README.md", ...find("tutorials/[0-9]*/README.md"), "tutorials/glossary.md"]),
  part("The labs", ["tutorials/labs/README.md", ...find("tutorials/labs/briefs/*.md")]),
  part("Projects", ["tutorials/projects/README.md", ...find("tutorials/projects/*/README.md")]),
  part("The manual", ["README.md", "docs/README.md"]),
  ...manualSections.map((section) =>
    part(section.split("\n")[0].replaceAll("`", ""), linksIn("docs/README.md", section))),
];
