/** Installs the server whose source comes with the extension into an environment of its own. */

import { execFile } from "node:child_process";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { programIn } from "./locate";

const run = promisify(execFile);
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";

async function firstRecent(pythons: readonly string[]): Promise<string> {
  for (const python of pythons) {
    try {
      await run(python, ["-I", "-c", IS_RECENT]);
      return python;
    } catch {
      continue;
    }
  }
  throw new Error("It needs Python 3.11 or later, and none was found.");
}

/** A failure leaves no environment behind, and its message holds the output of the step that failed. */
export async function installServer(
  pythons: readonly string[],
  source: string,
  environment: string,
  signal: AbortSignal,
): Promise<void> {
  const python = await firstRecent(pythons);
  // pip builds inside the source folder, which may be read-only.
  const copy = await fs.mkdtemp(path.join(os.tmpdir(), "polyshade-"));
  const options = { cwd: copy, signal, maxBuffer: Infinity };
  try {
    await fs.cp(source, copy, { recursive: true });
    await run(python, ["-I", "-m", "venv", "--clear", environment], options);
    await run(programIn(environment, "python"), ["-I", "-m", "pip", "install", "--quiet", copy], options);
  } catch (error) {
    await fs.rm(environment, { recursive: true, force: true });
    throw error;
  } finally {
    await fs.rm(copy, { recursive: true, force: true });
  }
}
