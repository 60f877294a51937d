// Saving, and every way in which unsaved text could be lost.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";

import { ATTACK, finished, retype, sees, workbench } from "./session.js";

/** @import { Page } from "playwright-core" */

const FILES = { "attack.rules": ATTACK };
const MINE = ATTACK.replace("d20", "d12");
const THEIRS = ATTACK.replace("d20", "d100");

const read = (/** @type {string} */ file) => fs.readFileSync(file, "utf8");
/** @type {(page: Page, name: string) => Promise<void>} */
const answer = (page, name) =>
  page.locator("#question").getByRole("button", { name, exact: true }).click();
const saved = (/** @type {Page} */ page) => sees(page, "#save-state", /^Saved$/);

test("only Save writes the file", async (t) => {
  const { page, file } = await workbench(t, FILES);
  await retype(page, "d20", "d12");
  await finished(page);
  assert.equal(read(file("attack.rules")), ATTACK);
  await page.keyboard.press("Control+s");
  await saved(page);
  assert.equal(read(file("attack.rules")), MINE);
  assert.deepEqual(fs.readdirSync(file(".")), ["attack.rules"]);
});

test("a file that changed on disk is overwritten only when asked", async (t) => {
  const { page, file } = await workbench(t, FILES);
  await retype(page, "d20", "d12");
  fs.writeFileSync(file("attack.rules"), THEIRS);
  await page.click("#save");
  await sees(page, "#question[open]", "changed on disk");
  await answer(page, "Cancel");
  assert.equal(read(file("attack.rules")), THEIRS);
  assert.equal(await page.inputValue("#editor"), MINE);

  await page.click("#save");
  await answer(page, "Overwrite");
  await saved(page);
  assert.equal(read(file("attack.rules")), MINE);
});

test("loading the file from disk can be undone, and a copy keeps both", async (t) => {
  const { page, file } = await workbench(t, FILES);
  await retype(page, "d20", "d12");
  fs.writeFileSync(file("attack.rules"), THEIRS);
  await page.click("#save");
  await answer(page, "Load theirs");
  await saved(page);
  assert.equal(await page.inputValue("#editor"), THEIRS);
  await page.keyboard.press("Control+z");
  assert.equal(await page.inputValue("#editor"), MINE);

  fs.writeFileSync(file("attack.rules"), ATTACK);
  await page.click("#save");
  await answer(page, "Save mine as a copy");
  await answer(page, "Save");
  await saved(page);
  assert.deepEqual([read(file("attack.rules")), read(file("attack-copy.rules"))], [ATTACK, MINE]);
});

test("a new file never takes another's name", async (t) => {
  const { page, file } = await workbench(t, FILES);
  await page.click("#new");
  await sees(page, "#file-name", "untitled.rules");
  await page.click("#save");
  await page.getByLabel("File name").fill("attack");
  await page.keyboard.press("Enter");
  await sees(page, "#question[open]", "attack.rules already exists");
  await page.getByLabel("File name").fill("fresh");
  await page.keyboard.press("Enter");
  await saved(page);
  assert.equal(read(file("attack.rules")), ATTACK);
  assert.equal(read(file("fresh.rules")), await page.inputValue("#editor"));
});

test("unsaved text outlives another file, a reload and the server", async (t) => {
  const { page, server } = await workbench(t, FILES);
  await retype(page, "d20", "d12");
  await page.click("#new");
  await sees(page, "#file-name", "untitled.rules");
  await page.reload();
  await finished(page);
  await page.click("#open");
  await page.getByRole("button", { name: /attack.rules.*unsaved changes/ }).click();
  await sees(page, "#save-state", "Unsaved changes");
  assert.equal(await page.inputValue("#editor"), MINE);

  server.kill();
  await once(server, "exit");
  await page.click("#save");
  await sees(page, "#question[open]", "does not answer");
  assert.equal(await page.inputValue("#editor"), MINE);
});

test("one tab's edits do not wipe out another's", async (t) => {
  const { page } = await workbench(t, FILES);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await finished(other);
  await retype(page, "d20", "d12");
  await other.waitForFunction(() => document.querySelector("textarea")?.value.includes("d12"));
  await retype(other, "bonus = 2", "bonus = 3");
  await page.waitForFunction(() => document.querySelector("textarea")?.value.includes("bonus = 3"));
  assert.equal(await page.inputValue("#editor"), MINE.replace("bonus = 2", "bonus = 3"));
});
