// `class_report` in tests/cli/browser.rs describes the class.
import assert from "node:assert/strict";
import { testGoingBack } from "./going-back.mjs";
import { eventually, testsIn } from "./reader.mjs";

const STUDENTS = 325;
const PROBLEMS = ["large", "sum", "third-problem", "fourth-problem", "walk"];
const CRASHES = "class/contestants/crashes.html";
const WANDERS = "class/contestants/Student-10.html";

const test = testsIn("chrome");
testGoingBack(test);

test("a column sorts both ways, with unknown scores last and ties by name", async (reader) => {
  await reader.open();
  await reader.click("#more", "Show the other 25");
  const byName = await reader.names();
  assert.equal(byName.length, STUDENTS);
  for (const direction of [-1, 1]) {
    await reader.click("#scores button", "Total");
    const totals = await reader.texts("#scores .total");
    assert.equal(totals.pop(), "?");
    assert.deepEqual(totals, [...totals].sort((a, b) => direction * (Number(a) - Number(b))));
    const best = (await reader.names()).filter((_, index) => totals[index] === "500");
    assert.deepEqual(best.slice(0, 3), ["Student 1", "Student 2", "Student 3"]);
  }
  await reader.click("#scores button", "Student");
  assert.deepEqual(await reader.names(), byName);
});

test("a search finds names, verdicts and mistakes, and not scores", async (reader) => {
  await reader.open();
  for (const [query, names] of Object.entries({
    "Student 100": ["Student 100"],
    "student 319": ["Student 319"],
    "compile error": ["Émile"],
    CE: ["Émile"],
    emile: ["Émile"],
    李四: ["李\u3000四"],
    review: ["sent-a-pdf"],
    "run-time": ["crashes"],
    nobody: [],
  })) {
    assert.deepEqual(await reader.search(query), names, query);
  }
  assert.deepEqual(await reader.texts("#status"), [`0 of ${STUDENTS} match “nobody”`]);
  assert.equal((await reader.search("ignores-walls")).length, 20);
});

test("a mistake leads to all who made it", async (reader) => {
  await reader.open();
  await reader.click(".lessons a", "ignores-walls");
  assert.equal((await reader.texts(":target .names a")).length, 20);
  await reader.follow(":target a", "Student 305");
  assert.match((await reader.texts(":target"))[0], /^walk[^]*ignores-walls/);
});

test("a hard case leads to its maze and its students, and each of those to the failure", async (reader) => {
  await reader.open();
  await reader.follow(".lessons a", "case 99x99");
  assert.deepEqual(await reader.texts("h2"), ["288 of 320 students passed 90%"]);
  assert.equal(await reader.page.$eval(".maze .floor", (floor) => floor.getAttribute("width")), "99");
  await reader.click("summary", "Show all 32");
  assert.equal((await reader.texts(".names a")).length, 32);
  await reader.follow(".names a", "Student 10");
  const [caption] = await reader.texts(":target figcaption");
  assert.match(caption, /walked more than once.*the maze goes on.*of 99 x 99/);
  assert.equal((await reader.texts(":target .map .cut, :target path.retraced")).length, 2);
});

test("a link to a folded failure unfolds it", async (reader) => {
  await reader.open();
  await reader.follow(".rates a", "secret-7");
  await reader.follow(".names a", "crashes");
  await eventually(async () => assert.deepEqual(await reader.texts(":target pre"), ["7 7", "14", "working"]));
});

test("a crash shows its line, and its traceback once in a fixed-width font", async (reader) => {
  await reader.open(CRASHES);
  assert.deepEqual(await reader.texts("mark"), ["print(1 // 0)"]);
  const fonts = await reader.page.$$eval("main *", (all) =>
    all
      .filter((one) => one.children.length === 0 && one.textContent?.includes("Traceback"))
      .map((one) => getComputedStyle(one).fontFamily),
  );
  assert.equal(fonts.length, 1);
  assert.match(fonts[0], /monospace/);
});

test("every kind of page fits a phone", async (reader) => {
  await reader.page.setViewport({ width: 375, height: 667 });
  const assertFits = async () => assert.equal(await reader.page.evaluate(() => document.body.scrollWidth), 375);
  const widthOf = (/** @type {string} */ selector) => reader.page.$eval(selector, (one) => one.clientWidth);
  for (const path of ["class/index.html", "author/index.html", CRASHES, WANDERS]) {
    await reader.open(path);
    await assertFits();
  }
  assert.ok((await widthOf("[open] .maze")) > 300 && (await widthOf("summary > span")) > 300);
  await reader.follow(".onward a", "All of this case");
  await assertFits();
  assert.ok((await widthOf(".maze")) > 300);
});

test("text is legible in the system's light and dark modes", async (reader) => {
  for (const mode of ["light", "dark"]) {
    await reader.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: mode }]);
    for (const path of ["class/index.html", "author/index.html", CRASHES]) {
      await reader.open(path);
      const { isDark, faint } = await reader.page.evaluate(measureColours);
      assert.deepEqual({ isDark, faint }, { isDark: mode === "dark", faint: [] }, `${path}, ${mode}`);
    }
  }
});

/** Runs in the page. Faint text has a contrast below the 4.5 that WCAG asks for. */
function measureColours() {
  const luminance = (/** @type {string} */ colour) => {
    const full = colour.startsWith("color(") ? 1 : 255;
    const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map((part) => (Number(part) / full) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  /** @type {(element: Element) => string} */
  const background = (element) => {
    const own = getComputedStyle(element).backgroundColor;
    return own === "rgba(0, 0, 0, 0)" && element.parentElement ? background(element.parentElement) : own;
  };
  const faint = [...document.querySelectorAll("main :not(script, svg *)")].filter((element) => {
    const [a, b] = [getComputedStyle(element).color, background(element)].map((one) => luminance(one) + 0.05);
    return element.children.length === 0 && element.textContent && Math.max(a / b, b / a) < 4.5;
  });
  return { isDark: luminance(background(document.body)) < 0.1, faint: faint.slice(0, 5).map((one) => one.outerHTML) };
}

test("the sticky header never covers the focus", async (reader) => {
  await reader.open();
  await reader.page.focus("#scores tbody tr:nth-child(60) a");
  await reader.page.keyboard.down("Shift");
  let timesStuck = 0;
  for (let step = 0; step < 40; step++) {
    await reader.page.keyboard.press("Tab");
    const { header, focus } = await reader.page.$eval("#scores thead th", (cell) => ({
      header: cell.getBoundingClientRect().toJSON(),
      focus: document.activeElement?.getBoundingClientRect().toJSON(),
    }));
    assert.ok(focus.top >= header.bottom, `step ${step}`);
    if (header.top === 0) timesStuck++;
  }
  assert.equal(timesStuck, 40);
});

test("the scoreboard prints with every row and column", async (reader) => {
  await reader.open();
  const paper = await reader.print();
  const heading = new RegExp(`Student Total ${[...PROBLEMS].sort().join(" ")}`);
  const sheets = paper.split("\f").filter((sheet) => /^Student \d+ \d+ \d+/m.test(sheet));
  assert.ok(sheets.length > 1 && sheets.every((sheet) => heading.test(sheet)));
  const fullRows = paper.replace(/\s+/g, " ").match(/Student \d+ \d+( \d+ . [A-Z]+ \D*?){5}/g);
  assert.equal(fullRows?.length, 320);
  assert.equal((await reader.names()).length, 300);
});

test("a student's page prints with the whole source and every failure", async (reader) => {
  await reader.open(CRASHES);
  const paper = await reader.print();
  assert.equal(new Set(paper.match(/# remark \d+/g)).size, 150);
  assert.match(paper, /end_of_a_long_line/);
  assert.match(paper, /^7 7/m);
});

test("an author's report puts errors first and marks the unexpected verdict", async (reader) => {
  await reader.open("author/index.html");
  assert.equal((await reader.texts("#attention summary b"))[0], "Errors");
  assert.deepEqual(await reader.search("unexpected"), ["sum / accepted/wrong.py"]);
  await reader.follow("#scores th a", "sum");
  assert.deepEqual(await reader.texts("h2 .verdict"), ["WA", "UNEXPECTED"]);
});
