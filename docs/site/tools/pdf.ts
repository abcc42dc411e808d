// Prints the pages of the sidebar, in its order, as one PDF.
import {join} from "node:path";
import {contents, type Part} from "../.vitepress/contents.ts";
import {output} from "../.vitepress/pages.ts";
import {openSite} from "./browser.ts";

/** Runs in the front page, and replaces its body. */
async function gather({parts, address}: {parts: Part[]; address: string}): Promise<void> {
  const add = (parent: Element, tag: string, properties = {}): HTMLElement =>
    Object.assign(parent.appendChild(document.createElement(tag)), properties);
  const pathOf = (link: string): string => new URL(link.slice(1), address).pathname;
  const paths = parts.flatMap((part) => part.items.map((item) => pathOf(item.link)));
  const anchor = (path: string, id = ""): string => `page-${paths.indexOf(path)}-${id}`;

  const book = Object.assign(document.createElement("main"), {className: "vp-doc"});
  add(book, "h1", {textContent: "Heed"});
  add(book, "p", {textContent: document.querySelector("h1 + p")!.textContent});
  const index = add(book, "div", {style: "columns: 2"});
  for (const part of parts) {
    add(add(index, "p", {style: "break-after: avoid; margin: .6rem 0 .2rem"}), "b", {textContent: part.text});
    for (const {text, link} of part.items) add(add(index, "div"), "a", {textContent: text, href: `#${anchor(pathOf(link))}`});
  }

  for (const path of paths) {
    const page = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
    const text = page.querySelector(".vp-doc > div")!;
    for (const element of text.querySelectorAll("[id]")) element.id = anchor(path, element.id);
    for (const link of text.querySelectorAll("a")) {
      const target = new URL(link.getAttribute("href")!, new URL(path, address));
      if (target.origin !== location.origin) continue;
      if (paths.includes(target.pathname)) link.href = `#${anchor(target.pathname, decodeURIComponent(target.hash.slice(1)))}`;
      else link.replaceWith(...link.childNodes);  // the source files are not printed
    }
    for (const details of text.querySelectorAll("details")) details.open = true;
    for (const image of text.querySelectorAll("img")) image.loading = "eager";
    add(book, "section", {id: anchor(path), style: "break-before: page"}).append(text);
  }
  document.body.replaceChildren(book);
  await Promise.all([...document.images].map((image) => image.complete || new Promise((done) => (image.onload = done))));
  await document.fonts.ready;
}

const site = await openSite();
const page = await site.browser.newPage();
await page.route("**/*.js", (route) => route.abort());  // the site's own scripts would redraw the page
await page.goto(site.address);
await page.emulateMedia({media: "print"});
await page.evaluate(gather, {parts: contents, address: site.address});
await page.pdf({
  path: join(output, process.env.SITE_PDF!),
  format: "A4", margin: {top: "18mm", bottom: "18mm", left: "17mm", right: "17mm"},
  printBackground: true, outline: true, tagged: true,
  displayHeaderFooter: true, headerTemplate: "<span></span>",
  footerTemplate: '<div class="pageNumber" style="width: 100%; font: 9px sans-serif; text-align: center"></div>',
});
await site.close();
