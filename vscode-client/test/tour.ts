/** The extension's features, in a project that has the server in its `.venv`. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import type { Visit } from "./code-server";
import { processesStartedIn, putServerIn } from "./projects";
import { eventually, type Workbench } from "./workbench";

async function features(code: Workbench): Promise<void> {
  const { page } = code;
  await code.open("blur.frag");
  await code.underlined("a GLSL error is underlined");
  await code.widenSideBar();
  await code.outline(/for \(int x/);
  await code.hover(21, 24, /texle.*texel/);
  await code.photograph("diagnostic");
  await code.hover(21, 14, "The mean of the texels");
  await code.hover(12, 10, /15/);
  await code.photograph("loop");

  await code.open("glow.py");
  await code.hover(3, 35, /glwo.*glow/);

  await code.open("slip.isl");
  await code.hover(1, 26, /unknown name 'm'/);
  await code.underlined("an isl error is underlined");
  await code.open("tree.isl");
  await code.outline(/for \(/);
  await code.hover(1, 17, /not empty when/i);
  await eventually("the hover holds a plot", async () => {
    const width = await page.locator(".monaco-hover img").first().evaluate(naturalWidth);
    assert.ok(width > 0);
  });
  await code.photograph("plot");

  await eventually("the generated loops are shown", async () => {
    await code.command("polyshade: Show Generated Loops");
    await code.see(".view-line", /for\s\(int\sc1/);
  });
  await eventually("a half-typed edit leaves the loops, marked as stale", async () => {
    await code.goTo(1, 12);
    await page.keyboard.type("<");
    await code.see(".view-line", /Stale/);
    await code.see(".view-line", /for\s\(int\sc1/);
  });
  await code.open("blur.frag");
  await eventually("the expanded source is shown", async () => {
    await code.command("polyshade: Show Expanded Source");
    await code.see(".view-line", /y\s<=\s+2/);
  });
  await code.photograph("expanded");
}

function naturalWidth(image: unknown): number {
  return (image as { naturalWidth: number }).naturalWidth;
}

async function restartOfAHungServer(code: Workbench, environment: string): Promise<void> {
  await code.open("blur.frag");
  await eventually("the status item switches the target", async () => {
    await code.page.keyboard.press("Escape");
    await code.page.locator(".statusbar-item", { hasText: "frag · " }).click();
    await code.pick("target");
    await code.pick("vulkan");
    await code.see(".statusbar-item", "frag · vulkan");
  });
  const hung = processesStartedIn(environment).at(-1);
  assert.ok(hung);
  process.kill(hung, "SIGSTOP");
  await eventually("Restart ends a server that hangs", async () => {
    await code.command("polyshade: Restart Server");
    await code.page.waitForTimeout(4000);
    assert.throws(() => process.kill(hung, 0));
    assert.notEqual(processesStartedIn(environment).at(-1), hung);
  });
  await eventually("the chosen target outlives it", () => code.see(".statusbar-item", "frag · vulkan"));
}

async function renameAcrossStages(code: Workbench, project: string): Promise<void> {
  await code.open("water.vert");
  await eventually("a varying is renamed in both stages", async () => {
    await code.goTo(3, 12);
    await code.page.keyboard.press("F2");
    await code.page.locator(".rename-box input").fill("ripple");
    await code.page.keyboard.press("Enter");
    await code.see(".view-line", /ripple/);
    await code.command("File: Save All Files");
    await code.page.waitForTimeout(1000);
    for (const name of ["water.vert", "water.frag"]) {
      const text = fs.readFileSync(path.join(project, name), "utf8");
      assert.deepEqual(text.match(/wave|ripple/g), ["ripple", "ripple"]);
    }
  });
}

async function notebook(code: Workbench): Promise<void> {
  await code.open("sets.ipynb");
  await code.underlined("an isl error in a notebook is underlined");
}

export async function tour(visit: Visit, project: string): Promise<void> {
  putServerIn(path.join(project, ".venv"));
  await visit(project, features);
}

export async function acrossFilesAndRestarts(visit: Visit, project: string): Promise<void> {
  const environment = path.join(project, ".venv");
  putServerIn(environment);
  await visit(project, async (code) => {
    await restartOfAHungServer(code, environment);
    await renameAcrossStages(code, project);
    await notebook(code);
  });
}
