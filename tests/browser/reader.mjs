// Someone who reads the reports in the current folder, in a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** @typedef {import("puppeteer-core").Page} Page */

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/**
 * Starts the browser at $BROWSER, and returns a function that declares a test with a tab of its own.
 * @param {"chrome" | "firefox"} kind
 * @param {string[]} flags
 */
export function testsIn(kind, flags = []) {
  /** @type {import("puppeteer-core").Browser} */
  let browser;
  before(async () => {
    browser = await puppeteer.launch({
      browser: kind,
      executablePath: process.env.BROWSER,
      args: [...(kind === "chrome" ? CHROMIUM_FLAGS : []), ...flags],
      defaultViewport: { width: 1280, height: 720 },
      timeout: 120_000,
    });
  });
  after(() => browser.close());
  return (/** @type {string} */ name, /** @type {(reader: Reader) => Promise<void>} */ body) =>
    test(name, async () => {
      const page = await browser.newPage();
      /** @type {unknown[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error));
      page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
      await body(new Reader(page));
      await page.close();
      assert.deepEqual(faults, []);
    });
}

export class Reader {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  async open(path = "class/index.html") {
    await this.page.goto(pathToFileURL(path).href);
  }

  /** The text of each element that is on show. @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) =>
      all.filter((one) => one.checkVisibility()).map((one) => (one.textContent ?? "").trim()),
    );
  }

  names() {
    return this.texts("#scores tbody th a");
  }

  /** @param {string} query */
  async search(query) {
    await this.page.click("#search", { count: 3 });
    await this.page.keyboard.type(query);
    return this.names();
  }

  /** Clicks the first such element whose text begins so. @param {string} selector @param {string} text */
  async click(selector, text) {
    const all = await this.page.$$(selector);
    const texts = await this.page.$$eval(selector, (found) => found.map((one) => one.textContent ?? ""));
    const index = texts.findIndex((one) => one.startsWith(text));
    assert.ok(index >= 0, `no ${selector} reads ${text}`);
    await all[index].click();
  }

  /** Does something that leads to another page, and waits for that. @param {() => Promise<unknown>} action */
  async leave(action) {
    const from = await this.page.evaluate(() => location.pathname);
    await action();
    const hasArrived = (/** @type {string} */ old) => location.pathname !== old && document.readyState === "complete";
    await eventually(async () => assert.ok(await this.page.evaluate(hasArrived, from)));
  }

  /** @param {string} selector @param {string} text */
  follow(selector, text) {
    return this.leave(() => this.click(selector, text));
  }

  /** The text on the pages that it prints. */
  async print() {
    const input = await this.page.pdf({ format: "A4", margin: { top: 38, right: 38, bottom: 38, left: 38 } });
    return execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8" });
  }
}

/** Repeats a check until it holds, for what a browser does in its own time. @param {() => Promise<void>} check */
export async function eventually(check) {
  for (let triesLeft = 300; ; triesLeft--) {
    try {
      return await check();
    } catch (error) {
      if (triesLeft === 0) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
