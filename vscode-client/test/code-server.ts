/** Real VS Code with the packaged extension: code-server on the loopback interface, seen through Chromium. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as net from "node:net";
import * as path from "node:path";
import { chromium } from "playwright-core";
import { eventually, PATIENCE_MS, Workbench } from "./workbench";

const ATTEMPT_MS = 15_000;
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Opens a window on a folder for as long as the visit takes. */
export type Visit = (folder: string, visit: (code: Workbench) => Promise<void>) => Promise<void>;

async function freePort(): Promise<number> {
  const probe = net.createServer();
  await new Promise<void>((resolve) => probe.listen(0, "127.0.0.1", resolve));
  const { port } = probe.address() as net.AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

async function browse(address: string, visit: (code: Workbench) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    timeout: PATIENCE_MS,
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-US" });
    page.setDefaultTimeout(ATTEMPT_MS);
    await page.goto(address, { timeout: PATIENCE_MS });
    const code = new Workbench(page);
    await visit(code).catch(async (error: unknown) => {
      await code.photograph("failure");
      throw error;
    });
  } finally {
    await browser.close();
  }
}

/** It starts with no `polyshade` on its PATH and no active Python environment. */
export async function withCodeServer(
  home: string,
  options: { asksForTrust: boolean; extensions: string[] },
  use: (visit: Visit) => Promise<void>,
): Promise<void> {
  fs.mkdirSync(path.join(home, "user/User"), { recursive: true });
  fs.writeFileSync(path.join(home, "user/User/settings.json"), JSON.stringify(SETTINGS));
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const env = {
    ...process.env,
    PATH: folders.filter((folder) => !fs.existsSync(path.join(folder, "polyshade"))).join(path.delimiter),
    VIRTUAL_ENV: "",
    CONDA_PREFIX: "",
    // Without it, extensions get the PATH of a login shell instead of ours.
    VSCODE_CLI: "1",
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
  };
  const flags = [
    ...["--user-data-dir", path.join(home, "user"), "--extensions-dir", path.join(home, "extensions")],
    ...["--disable-telemetry", "--disable-update-check"],
  ];
  const extensions = options.extensions.flatMap((file) => ["--install-extension", file]);
  execFileSync("code-server", [...flags, ...extensions], { env, stdio: "inherit" });

  const host = `127.0.0.1:${await freePort()}`;
  const serving = ["--bind-addr", host, "--auth", "none", "--disable-proxy"];
  const trust = options.asksForTrust ? [] : ["--disable-workspace-trust"];
  const { pid } = spawn("code-server", [...flags, ...serving, ...trust], { env, stdio: "ignore", detached: true });
  assert.ok(pid);
  const abandon = () => {
    process.kill(-pid, "SIGKILL");
    process.exit(1);
  };
  process.once("SIGINT", abandon).once("SIGTERM", abandon);
  try {
    await eventually("code-server is up", async () => {
      assert.ok((await fetch(`http://${host}/healthz`)).ok);
    });
    await use((folder, visit) => browse(`http://${host}/?folder=${encodeURIComponent(folder)}`, visit));
  } finally {
    process.off("SIGINT", abandon).off("SIGTERM", abandon);
    process.kill(-pid, "SIGKILL");
  }
}
