/**
 * Drives the packaged extension in real VS Code: code-server on the loopback interface, seen through Chromium.
 *
 * Needs `code-server` and `polyshade` on PATH. $CHROMIUM names the browser, and $SCREENSHOTS a folder for pictures.
 */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as net from "node:net";
import * as os from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";

const PATIENCE_MS = 180_000;
const ATTEMPT_MS = 15_000;
const PROJECT = "shaders";
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Repeats a step until it works: the workbench drops keys and hovers while it is busy. */
async function eventually(name: string, step: () => Promise<unknown>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      await step();
      console.log(`ok: ${name}`);
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw new Error(`gave up on: ${name}`, { cause: error });
      }
      await sleep(500);
    }
  }
}

async function freePort(): Promise<number> {
  const probe = net.createServer();
  await new Promise<void>((resolve) => probe.listen(0, "127.0.0.1", resolve));
  const { port } = probe.address() as net.AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

class Workbench {
  constructor(private readonly page: Page) {}

  async see(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText: text }).filter({ visible: true }).first().waitFor();
  }

  async pick(label: string): Promise<void> {
    await this.page.locator(".quick-input-list .label-name", { hasText: label }).first().click();
  }

  async command(title: string): Promise<void> {
    await this.quickInput(`>${title}`);
    await this.pick(title);
  }

  async open(file: string): Promise<void> {
    await eventually(`open ${file}`, async () => {
      await this.page.keyboard.press("Escape");
      await this.expand(PROJECT, true);
      await this.page.locator(".explorer-folders-view").getByRole("treeitem", { name: file }).click();
      await this.see(".tab.active", file);
    });
  }

  async hover(line: number, column: number, text: string | RegExp): Promise<void> {
    await eventually(`hover shows ${String(text)}`, async () => {
      await this.quickInput(`:${line}:${column}`);
      await this.see(".quick-input-list", new RegExp(`line ${line}`, "i"));
      await this.page.keyboard.press("Enter");
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      await this.see(".monaco-hover", text);
    });
  }

  async outline(text: string | RegExp): Promise<void> {
    await eventually(`the outline shows ${String(text)}`, async () => {
      await this.expand("Outline", true);
      // Rows that do not fit the pane are not in the page at all.
      await this.expand(PROJECT, false);
      await this.see(".outline-element", text);
    });
  }

  async photograph(name: string): Promise<void> {
    if (process.env.SCREENSHOTS) {
      await this.page.mouse.move(0, 0);
      await sleep(1000);
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  }

  async widenSideBar(): Promise<void> {
    const { mouse } = this.page;
    const bar = await this.page.locator(".part.sidebar").boundingBox();
    assert.ok(bar);
    await mouse.move(bar.x + bar.width, 300);
    await mouse.down();
    await mouse.move(bar.x + 420, 300);
    await mouse.up();
  }

  private async expand(title: string, expanded: boolean): Promise<void> {
    const header = this.page.locator(".part.sidebar .pane-header", { hasText: title });
    if ((await header.getAttribute("aria-expanded")) !== String(expanded)) {
      await header.locator(".title").click();
    }
  }

  private async quickInput(text: string): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
  }
}

async function tour(page: Page): Promise<void> {
  const code = new Workbench(page);
  const squiggle = () => page.locator(".squiggly-error").first().waitFor({ state: "attached" });

  await code.open("blur.frag");
  await eventually("a GLSL error is underlined", squiggle);
  await code.widenSideBar();
  await code.outline(/for \(int x/);
  await code.hover(21, 24, /texle.*texel/);
  await code.photograph("diagnostic");
  await code.hover(21, 14, "The mean of the texels");
  await code.hover(12, 10, /15/);
  await code.photograph("loop");
  await eventually("the status item switches the target", async () => {
    await page.keyboard.press("Escape");
    await page.locator(".statusbar-item", { hasText: "frag · " }).click();
    await code.pick("target");
    await code.pick("vulkan");
    await code.see(".statusbar-item", "frag · vulkan");
  });

  await code.open("glow.py");
  await code.hover(3, 35, /glwo.*glow/);

  await code.open("slip.isl");
  await code.hover(1, 26, /unknown name 'm'/);
  await eventually("an isl error is underlined", squiggle);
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

async function browse(address: string): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    timeout: PATIENCE_MS,
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-US" });
    page.setDefaultTimeout(ATTEMPT_MS);
    await page.goto(address, { timeout: PATIENCE_MS });
    await tour(page).catch(async (error: unknown) => {
      await new Workbench(page).photograph("failure");
      throw error;
    });
  } finally {
    await browser.close();
  }
}

async function main(home: string): Promise<void> {
  const project = path.join(home, PROJECT);
  fs.cpSync("../tests/e2e/editors/project", project, { recursive: true });
  fs.mkdirSync(path.join(home, "user/User"), { recursive: true });
  fs.writeFileSync(path.join(home, "user/User/settings.json"), JSON.stringify(SETTINGS));
  // Without VSCODE_CLI, extensions get the PATH of a login shell instead of ours.
  const env = { ...process.env, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  const flags = [
    ...["--user-data-dir", path.join(home, "user"), "--extensions-dir", path.join(home, "extensions")],
    ...["--disable-telemetry", "--disable-update-check"],
  ];
  execFileSync("code-server", [...flags, "--install-extension", "polyshade.vsix"], { env, stdio: "inherit" });

  const host = `127.0.0.1:${await freePort()}`;
  const serving = ["--bind-addr", host, "--auth", "none", "--disable-workspace-trust", "--disable-proxy"];
  const { pid } = spawn("code-server", [...flags, ...serving], { env, stdio: "ignore", detached: true });
  assert.ok(pid);
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      process.kill(-pid, "SIGKILL");
      process.exit(1);
    });
  }
  try {
    await eventually("code-server is up", async () => {
      assert.ok((await fetch(`http://${host}/healthz`)).ok);
    });
    await browse(`http://${host}/?folder=${encodeURIComponent(project)}`);
  } finally {
    process.kill(-pid, "SIGKILL");
  }
}

const home = fs.mkdtempSync(path.join(os.tmpdir(), "polyshade-"));
main(home).then(
  () => {
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  },
  (error: unknown) => {
    console.error(error, `\nThe logs are under ${home}`);
    process.exitCode = 1;
  },
);
