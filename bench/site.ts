// ./run site --bench: the figures of "In a browser" in docs/performance.md.
import {statSync} from "node:fs";
import {join} from "node:path";
import {addressOf, find, root} from "../docs/site/.vitepress/pages.ts";
import {openFigure, openSite} from "../docs/site/tools/browser.ts";

const site = await openSite();
const report = (what: string, figure: string): void => console.log(`| ${what} | ${figure} |`);
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;

/** From the typing of each sentence to its French in the page. */
async function translation(): Promise<void> {
  const sentences = [
    "My brother wants to buy a small house near the river before the winter comes.",
    "She told me that she would never go back to that restaurant with her parents.",
    "We have been waiting for the train since this morning, and it is still raining.",
    "If you need more money, you should ask your father when he comes home tonight.",
    "The children were playing in the garden while their mother was reading an old book.",
  ];
  const page = await site.browser.newPage(), figure = await openFigure(site, page, "translator");
  await figure.locator(".readout").waitFor();
  const times: number[] = [];
  for (const sentence of sentences) {
    times.push(await figure.evaluate((frame, text) => new Promise<number>((resolve) => {
      const start = performance.now();
      new MutationObserver(() => resolve(performance.now() - start)).observe(frame.querySelector(".translation")!, {childList: true});
      Object.assign(frame.querySelector("textarea")!, {value: text}).dispatchEvent(new Event("input"));
    }), sentence));
  }
  times.sort((a, b) => a - b);
  report("a 15-word sentence: median and slowest of five", [2, 4].map((i) => `${(times[i] / 1000).toFixed(3)} s`).join(", "));
  await page.close();
}

async function training(): Promise<void> {
  const page = await site.browser.newPage(), figure = await openFigure(site, page, "training");
  await figure.getByRole("button", {name: "Train"}).click();
  const start = performance.now();
  for (const [what, text] of [["70% of the links are found", /Links found ([7-9]\d|100)%/], ["it ends", /Step (\d+) of \1\b/]] as const) {
    await figure.getByText(text).waitFor({timeout: 900_000});
    report(`chapter 11's training, until ${what}`, `${((performance.now() - start) / 1000).toFixed(0)} s`);
  }
  await page.close();
}

/** All that an empty cache fetches before the reader scrolls, without compression. */
async function firstLoads(): Promise<void> {
  const loads = [];
  for (const chapter of find("tutorials/[0-9]*/README.md")) {
    const page = await site.browser.newPage({viewport: {width: 1280, height: 800}}), bodies: Promise<Buffer>[] = [];
    page.on("response", (response) => bodies.push(response.body()));
    await page.goto(site.address + addressOf(chapter).slice(1), {waitUntil: "networkidle"});
    loads.push({chapter, bytes: Buffer.concat(await Promise.all(bodies)).length});
    await page.close();
  }
  loads.sort((a, b) => a.bytes - b.bytes);
  for (const [what, {chapter, bytes}] of [["lightest", loads[0]], ["heaviest", loads.at(-1)!]] as const) {
    report(`first load of the ${what} chapter, ${chapter.split("/")[1]}`, megabytes(bytes));
  }
}

console.log(`Chromium ${site.browser.version()}`);
await translation();
await training();
report("the WebAssembly", megabytes(statSync(join(root, "build-site/wasm/heed.wasm")).size));
report("the model", megabytes(statSync(join(root, "models/pretrained/en-fr.safetensors")).size));
await firstLoads();
await site.close();
