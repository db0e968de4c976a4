// Uses an HTML report as a person would. usage: node browser.mjs chromium|firefox SCENARIO REPORT.html
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const [browserName, scenario, report] = process.argv.slice(2);
const address = pathToFileURL(report).href;
const find = (programs) => execFileSync("sh", ["-c", programs.map((it) => `command -v ${it}`).join(" || ")], { encoding: "utf8" }).trim();
const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
const browser = await puppeteer.launch(
  browserName === "firefox"
    ? { browser: "firefox", executablePath: find(["firefox-esr", "firefox"]) }
    : { executablePath: find(["chromium"]), args: ["--disable-background-networking", ...asRoot] },
);
const page = await browser.newPage();

const texts = (selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));
const ids = () => texts("#rows summary .id");
const shows = (selector, text) =>
  page.waitForFunction((selector, text) => [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text)), { timeout: 10000 }, selector, text);
const focused = () => page.evaluate(() => document.activeElement.textContent);
const valueOf = (name) => page.$eval(`[name=${name}]`, (it) => it.value);
const go = (steps) => page.evaluate((steps) => history.go(steps), steps);

async function click(selector, text = "") {
  await shows(selector, text);
  const all = await page.$$(selector);
  await all[(await texts(selector)).findIndex((it) => it.includes(text))].click();
}

async function open(hash) {
  await page.goto("about:blank");
  await page.goto(address + hash);
}

const scenarios = {
  // On examples/beacon.
  async filters() {
    await shows("#count", "12 requirements, 48 cells");
    await page.select("[name=status]", "gap");
    assert.deepEqual(await ids(), ["line-length", "rate-limit"]);
    await page.type("[name=q]", "no CLOCK");
    assert.deepEqual(await ids(), ["rate-limit"]);

    await page.reload();
    assert.deepEqual(await ids(), ["rate-limit"]);
    assert.equal(await valueOf("status"), "gap");
    assert.equal(await page.$eval(".issue a", (it) => it.href), "https://example.com/lantern/issues/15");

    await click("[type=reset]");
    await page.select("[name=status]", "missing");
    await click("#areas button", "Ping");
    await shows("#count", "status: missing · area: Ping");
    assert.ok((await texts("#areas .number")).every((it) => !it.includes("✓")), "the map follows the filters");

    await open("#id=ping-rep*");
    await shows("blockquote", "A server SHOULD answer");
    await click("#rows a", "what else it covers");
    await shows("#count", "1 test");
    await shows("#rows .chip", "only here");

    await open("#rev=v9");
    await shows("#unknown", "rev “v9”");
    assert.deepEqual(await ids(), []);

    await open("#id=hostile");
    await shows("blockquote", "</script><img src=x onerror=alert(1)>");
    assert.deepEqual(await texts("img, a[href^=javascript]"), []);
  },

  // On a project of 5,100 requirements in 300 areas. The others below are too.
  async failures() {
    const parts = (await texts(".figure:last-child .parts a")).map((it) => parseInt(it));
    assert.equal(parts.reduce((a, b) => a + b), 5100);
    await page.select("[name=result]", "failing");
    assert.deepEqual(await ids(), ["r2", "r1"]);
    await page.type("[name=q]", "fuse blew");
    assert.deepEqual(await ids(), ["r1"]);
    assert.deepEqual(await texts("#rows .problem code"), ["[hot]", "[wet]"]);
    await shows("#rows small", "1 pass / 2 fail");
    await shows("#rows pre", "ValueError: the fuse blew");

    await click(".notice a", "failing tests");
    assert.deepEqual(await ids(), ["test_lamp.py::test_dims", "test_lamp.py::test_stray", "test_lamp.py::test_lights"]);
    await shows("#rows summary", "Covers no requirement.");
    await click("#rows summary", "test_lights");
    await shows("#rows .problem", "[wet]");
    await page.type("[name=q]", "stray");
    assert.deepEqual(await ids(), ["test_lamp.py::test_stray"]);
  },

  async history() {
    await click("#more");
    assert.equal(await focused(), (await texts("#rows summary"))[50]);
    await page.keyboard.press("Enter");
    await shows("#rows details[open] blockquote", "It MUST");
    const state = () => page.evaluate(() => [scrollY, document.querySelectorAll("#rows details").length, document.querySelector("#rows [open] .id")?.textContent]);
    const before = await state();
    assert.ok(before[0] > 1000);
    await click("#areas button");
    await shows("#count", "area:");
    await page.type("[name=q]", "nothing");
    await go(-1);
    await shows("#count", "17 requirements");
    assert.equal(await valueOf("q"), "");
    await go(-1);
    await shows("#count", "5100 requirements");
    assert.deepEqual(await state(), before);
    await go(1);
    await shows("#count", "area:");
  },

  async printing() {
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.equal((await texts("#printout details[open] blockquote")).length, 5100);
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    await open("#level=SHOULD");
    const paper = execFileSync("pdftotext", ["-", "-"], { input: await page.pdf(), encoding: "utf8" }).replace(/\s+/g, "");
    const [digest] = await texts("header code");
    for (const text of [digest, "level: SHOULD", "test_lamp.py::test_lights", "the fuse blew", "LAMP-7", "no part yet", "r99"]) {
      assert.ok(paper.includes(text.replaceAll(" ", "")), text);
    }
    assert.ok(!paper.includes("r100"));
  },

  async keyboard() {
    await page.focus("[type=reset]");
    await page.keyboard.press("Tab");
    const lines = await texts("#areas button");
    // Firefox stops on a box that scrolls, too.
    if ((await focused()) !== lines[0]) await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await shows("#count", "area:");
    assert.equal(await focused(), lines[1]);
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "Show all 300 areas");

    await page.setViewport({ width: 360, height: 700 });
    await open("");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
  },

  // On examples/warmer.
  async tree() {
    assert.deepEqual(await ids(), ["HAZ-1", "NEED-1"]);
    await click("#rows summary", "HAZ-1");
    await click(".children summary", "SYS-2");
    await shows(".children .children summary", "SRS-3");
    await shows(".children .chip", "manual");
  },
};

try {
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()));
  page.on("request", (request) => /^(file|about|data):/.test(request.url()) || trouble.push(request.url()));
  await page.setViewport({ width: 1280, height: 800 });
  for (const name of scenario.split(",")) {
    await open("");
    await scenarios[name]();
  }
  assert.deepEqual(trouble, []);
  console.log("done");
} finally {
  await browser.close();
}
