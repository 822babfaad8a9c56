/**
 * Drives the packaged extension in real VS Code. The arguments name the scenes to play; without any, all are played.
 *
 * Needs `code-server` and `polyshade` on PATH. $CHROMIUM names the browser, and $SCREENSHOTS a folder for pictures.
 */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { withCodeServer } from "./code-server";
import { newProject, packagePythonStandIn } from "./projects";
import { firstRun, throughThePythonExtension, untrusted, withABrokenServer } from "./starting";
import { acrossFilesAndRestarts, tour } from "./tour";

// The first run comes last: the server that it installs would serve the others too.
const TRUSTED = { tour, acrossFilesAndRestarts, throughThePythonExtension, withABrokenServer, firstRun };

async function main(home: string, named: string[]): Promise<void> {
  const extensions = ["polyshade.vsix", packagePythonStandIn(path.join(home, "python"))];
  for (const group of [TRUSTED, { untrusted }]) {
    const scenes = Object.entries(group).filter(([name]) => named.length === 0 || named.includes(name));
    const asksForTrust = group !== TRUSTED;
    if (scenes.length > 0) {
      await withCodeServer(path.join(home, asksForTrust ? "wary" : "trusting"), { asksForTrust, extensions }, async (visit) => {
        for (const [name, play] of scenes) {
          await play(visit, newProject(home, name));
        }
      });
    }
  }
}

const home = fs.mkdtempSync(path.join(os.tmpdir(), "polyshade-"));
main(home, process.argv.slice(2)).then(
  () => {
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  },
  (error: unknown) => {
    console.error(error, `\nThe logs are under ${home}`);
    process.exitCode = 1;
  },
);
