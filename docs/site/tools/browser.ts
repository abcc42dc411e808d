// The built site in Chromium, for the tests, the benchmark, the stills and the PDF.
import {execSync} from "node:child_process";
import {chromium, type Browser, type Locator, type Page} from "playwright-core";
import {addressOf, pages, read} from "../.vitepress/pages.ts";
import {serve} from "./serve.ts";

export interface Site {
  address: string;  // ends with a slash
  browser: Browser;
  close(): Promise<void>;
}

export async function openSite(): Promise<Site> {
  const {address, server} = await serve(0);
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", {encoding: "utf8"}).trim();
  const browser = await chromium.launch({executablePath});
  return {address, browser, close: () => browser.close().then(() => server.close())};
}

/** Opens the first page that has the live figure `name`, and scrolls to it. */
export async function openFigure(site: Site, page: Page, name: string): Promise<Locator> {
  const file = pages.find((candidate) => read(candidate).includes(`\n<!-- live: ${name} |`))!;
  await page.goto(site.address + addressOf(file).slice(1));
  const frame = page.locator(".live .frame");
  await frame.scrollIntoViewIfNeeded();
  return frame;
}
