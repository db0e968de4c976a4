// Uses the report of examples/beacon as a person would. usage: node browser.mjs REPORT.html
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const address = pathToFileURL(process.argv[2]).href;
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
try {
  const page = await browser.newPage();
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()));
  page.on("request", (request) => request.url().startsWith(address) || trouble.push(request.url()));
  const ids = () => page.locator("#rows summary .id").allTextContents();
  const counts = (text) => page.locator("#count", { hasText: text }).waitFor();

  await page.goto(address);
  await counts("12 requirements, 48 cells");

  await page.selectOption("[name=status]", "gap");
  assert.deepEqual(await ids(), ["line-length", "rate-limit"]);
  await page.fill("[name=q]", "no CLOCK");
  assert.deepEqual(await ids(), ["rate-limit"]);

  await page.reload();
  assert.deepEqual(await ids(), ["rate-limit"]);
  assert.equal(await page.inputValue("[name=status]"), "gap");
  assert.equal(await page.getByText("Open the issue").getAttribute("href"), "https://example.com/lantern/issues/15");

  await page.locator('#heat tr[data-area="Ping"] button', { hasText: "0/1" }).first().press("Enter");
  await counts("rev: v2 · role: client · area: Ping");
  assert.deepEqual(await ids(), ["ping-back-off", "ping-reply"]);

  await page.getByRole("button", { name: "Clear" }).click();
  await counts("48 cells");
  await page.fill("[name=id]", "ping-rep*");
  await page.getByText("A server SHOULD answer").waitFor();
  await page.getByText("what else it covers").first().click();
  await counts("1 test");
  assert.deepEqual(await ids(), ["tests/server.rs::echoes_the_token"]);

  await page.goto(`${address}#id=hostile`);
  await page.locator("blockquote", { hasText: "</script><img src=x onerror=alert(1)>" }).waitFor();
  assert.equal(await page.locator("img, a[href^=javascript]").count(), 0);

  assert.deepEqual(trouble, []);
  console.log("done");
} finally {
  await browser.close();
}
