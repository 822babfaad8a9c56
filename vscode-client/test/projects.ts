/** The folders, servers and stand-in extensions that the editor tests set up. */

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { PROJECT } from "./workbench";

export function write(file: string, text: string): string {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode: 0o755 });
  return file;
}

export function newProject(home: string, name: string): string {
  const project = path.join(home, name, PROJECT);
  fs.cpSync("../tests/e2e/editors/project", project, { recursive: true });
  return project;
}

/** A `polyshade` that notes its process id, and becomes the one on our own PATH. */
export function putServerIn(environment: string): string {
  const real = execFileSync("sh", ["-c", "command -v polyshade"], { encoding: "utf8" }).trim();
  return write(path.join(environment, "bin/polyshade"), `#!/bin/sh\necho $$ >> "${environment}/started"\nexec "${real}" "$@"\n`);
}

export function processesStartedIn(environment: string): number[] {
  const log = path.join(environment, "started");
  return fs.existsSync(log) ? fs.readFileSync(log, "utf8").trim().split("\n").map(Number) : [];
}

/** Stands in for the Python extension. It starts only when asked, and selects `env` beside the workspace folder. */
export function packagePythonStandIn(folder: string): string {
  const manifest = { name: "python", publisher: "ms-python", version: "0.0.1", engines: { vscode: "^1.91.0" } };
  write(path.join(folder, "package.json"), JSON.stringify({ ...manifest, main: "main.js", activationEvents: [], files: ["main.js"] }));
  write(
    path.join(folder, "main.js"),
    `const vscode = require("vscode");
    const path = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "../env/bin/python").fsPath;
    const { event } = new vscode.EventEmitter();
    const environments = { getActiveEnvironmentPath: () => ({ path }), onDidChangeActiveEnvironmentPath: event };
    exports.activate = () => ({ environments });`,
  );
  const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license", "--out", "python.vsix"];
  execFileSync(path.resolve("node_modules/.bin/vsce"), ["package", ...flags], { cwd: folder });
  return path.join(folder, "python.vsix");
}
