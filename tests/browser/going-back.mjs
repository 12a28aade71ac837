// Each browser restores a page in its own way, so these run in all of them.
import assert from "node:assert/strict";
import { eventually } from "./reader.mjs";

/** @typedef {import("./reader.mjs").Reader} Reader */

/** @param {Reader} reader */
async function view(reader) {
  return {
    names: await reader.names(),
    sortedBy: await reader.texts("[aria-sort=descending]"),
    query: await reader.page.$eval("input", (input) => input.value),
    place: await reader.page.evaluate(() => Math.round(scrollY)),
  };
}

/** @type {Record<string, (reader: Reader) => Promise<void>>} */
const WAYS_BACK = {
  "the Back button": (reader) => reader.leave(() => reader.page.evaluate(() => void setTimeout(() => history.back()))),
  "the link to the scoreboard": (reader) => reader.follow("nav a", "← Scoreboard"),
};

/** @param {ReturnType<import("./reader.mjs").testsIn>} test */
export function testGoingBack(test) {
  for (const [way, goBack] of Object.entries(WAYS_BACK)) {
    test(`${way} restores the order, the filter and the place`, async (reader) => {
      await reader.open();
      await reader.click("nav a", "All students");
      await reader.click("#scores button", "Total");
      const name = (await reader.search("wrong answer"))[30];
      await reader.page.$$eval("#scores tbody tr", (rows) => rows[30].scrollIntoView({ block: "center" }));
      const before = await view(reader);
      assert.ok(before.place > 720 && before.names.length < 100);
      await reader.follow("#scores th a", name);
      assert.deepEqual(await reader.texts("h1"), [name]);
      await goBack(reader);
      await eventually(async () => assert.deepEqual(await view(reader), before));
      assert.equal(await reader.page.evaluate(() => document.activeElement?.textContent), name);
    });
  }
}
