// Whatever a user writes stays text, in the workbench and in a report.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { HOUSERULE, downloaded, retype, scratchFolder, sees, visit, workbench } from "./session.js";

/** @import { Page } from "playwright-core" */

const SCRIPT = "</script><script>alert(1)</script>";
const IMAGE = "<img id=planted src=x onerror=alert(2)>";
const TITLE = `${SCRIPT} "Épée" 侍 & Ω`;
const FILES = {
  "party.csv": `name,skill\n=1+1,1\n${IMAGE},2\nСвета,3\n`,
  "hostile.rules": `## ${IMAGE}
title ${JSON.stringify(TITLE)}

record Fighter { skill = 0 }
sweep hero: Fighter in "party.csv"

## ${IMAGE}
##
## Assumed: ${SCRIPT}
param target = 4

trial {
  note "${IMAGE}"
  measure hits = d6 + hero.skill >= target
}

check "${IMAGE}": hits > 99%
chart bars "${IMAGE}" { x: hero, y: hits }
`,
};

/**
 * @param {Page} page
 * @param {string[]} faults
 */
async function nothingWasPlanted(page, faults) {
  assert.equal(await page.locator("#planted, script:has-text('alert')").count(), 0);
  assert.deepEqual(faults, []);
}

test("in the workbench", async (t) => {
  const { page, faults } = await workbench(t, FILES);
  assert.equal(await page.textContent("h1"), TITLE);
  assert.equal(await page.textContent("#description"), IMAGE);
  await sees(page, "#charts svg text", "<img id=planted");
  await sees(page, "#checks h2", IMAGE);
  await page.getByRole("tab", { name: "Trace" }).click();
  await sees(page, ".step-note", IMAGE);
  await page.getByRole("tab", { name: "Table" }).click();
  for (const label of ["=1+1", IMAGE, "Света"]) await sees(page, "#table-rows td", label);

  const csv = (await downloaded(page, "CSV")).bytes.toString();
  assert.match(csv, /Света/);
  assert.match(csv, /=1\+1/);
  assert.doesNotMatch(csv, /(^|,)"?=/m, "a spreadsheet would run this cell as a formula");

  await retype(page, '"party.csv"', `"${IMAGE}"`);
  await sees(page, "#problems", IMAGE);
  await page.click("#open");
  await sees(page, "#picker-list", TITLE);
  await nothingWasPlanted(page, faults);
});

test("in a report's page", async (t) => {
  const cwd = scratchFolder(t, FILES);
  execFileSync(HOUSERULE, ["run", "hostile.rules", "--trials", "1000"], { cwd, stdio: "pipe" });
  const address = pathToFileURL(path.join(cwd, "reports", "hostile", "index.html")).href;
  const { page, faults } = await visit(t, address);
  assert.equal(await page.textContent("h1"), TITLE);
  await sees(page, "svg text", "<img id=planted");
  for (const label of ["=1+1", IMAGE, "Света"]) await sees(page, "td", label);
  await sees(page, "body", SCRIPT);
  await nothingWasPlanted(page, faults);
});
