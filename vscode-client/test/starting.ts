/** How the extension comes by a server, and what it says when it cannot. */

import assert from "node:assert/strict";
import * as path from "node:path";
import type { Visit } from "./code-server";
import { processesStartedIn, putServerIn, write } from "./projects";
import { eventually } from "./workbench";

const NOTICE = ".notification-toast";

export async function throughThePythonExtension(visit: Visit, project: string): Promise<void> {
  const environment = path.join(project, "../env");
  putServerIn(environment);
  await visit(project, async (code) => {
    await code.open("blur.frag");
    await code.underlined("the Python extension's environment gives the server");
    assert.equal(processesStartedIn(environment).length, 1);
    await eventually("no complaint is left", () => code.miss(NOTICE, "polyshade server"));
  });
}

export async function withABrokenServer(visit: Visit, project: string): Promise<void> {
  const broken = write(path.join(project, "../broken"), "#!/bin/sh\necho \"No module named 'pygls'\" >&2\nexit 1\n");
  const name = (program: string) =>
    write(path.join(project, ".vscode/settings.json"), JSON.stringify({ "polyshade.server.path": program }));
  name(broken);
  await visit(project, async (code) => {
    await code.open("blur.frag");
    await eventually("a broken install is explained", () => code.see(NOTICE, /does not start: No module named 'pygls'/));
    assert.equal(await code.page.locator(NOTICE, { hasText: /EPIPE|connection|initializ/i }).count(), 0);
    await code.photograph("broken");
    name("/no/such/polyshade");
    await eventually("a wrong path is explained", () => code.see(NOTICE, "no such program"));
    name(putServerIn(path.join(project, "../mended")));
    await code.underlined("the mended path is used");
    await eventually("the complaints are gone", () => code.miss(NOTICE, /no such program|does not start/));
  });
}

export async function firstRun(visit: Visit, project: string): Promise<void> {
  await visit(project, async (code) => {
    await code.open("blur.frag");
    await eventually("Open Settings shows the setting in a remote window", async () => {
      await code.click(`${NOTICE} a`, "Open Settings");
      await code.see(".setting-item-title", /Server:\s*Path/);
    });
    await code.open("blur.frag");
    await eventually("an install is offered", () => code.click(`${NOTICE} a`, /^Install$/));
    await eventually("it is under way", () => code.see(NOTICE, "Installing"));
    await eventually("it ends", () => code.miss(NOTICE, "Installing"));
    await code.underlined("the installed server runs");
  });
}

export async function untrusted(visit: Visit, project: string): Promise<void> {
  const environment = path.join(project, ".venv");
  const settings = { "polyshade.server.path": putServerIn(environment) };
  write(path.join(project, ".vscode/settings.json"), JSON.stringify(settings));
  await visit(project, async (code) => {
    await code.open("blur.frag");
    await eventually("an untrusted workspace's server is not run", () => code.see(NOTICE, "only in a trusted workspace"));
    assert.deepEqual(processesStartedIn(environment), []);
    await eventually("the workspace is trusted", async () => {
      await code.command("Workspaces: Manage Workspace Trust");
      await code.click(".workspace-trust-editor .monaco-button", /^Trust(Ctrl|$)/);
    });
    await eventually("then its server is run", () => {
      assert.ok(processesStartedIn(environment).length > 0);
      return code.miss(NOTICE, "only in a trusted workspace");
    });
  });
}
