/** Finds the server program. Nothing here knows VS Code, so it is tested without it. */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

export interface Surroundings {
  /** The `polyshade.server.path` setting; VS Code leaves out an untrusted workspace's value. */
  setting: string;
  folders: readonly string[];
  trusted: boolean;
  /** The interpreter that the Python extension selected. */
  interpreter?: string;
  /** Where the extension installs its own copy. */
  ownEnvironment: string;
  env: Readonly<Record<string, string | undefined>>;
}

export type Search = { program: string } | { problem: string; canInstall: boolean };

const WINDOWS = process.platform === "win32";
const SUFFIX = WINDOWS ? ".exe" : "";
const PROGRAM = `polyshade${SUFFIX}`;
const SCRIPTS = WINDOWS ? "Scripts" : "bin";

export function programIn(environment: string, name: string): string {
  return path.join(environment, SCRIPTS, name + SUFFIX);
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function isInside(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function belongsToWorkspace(file: string, folders: readonly string[]): boolean {
  return folders.some(
    (folder) =>
      isInside(file, folder) || (fs.existsSync(folder) && isInside(fs.realpathSync(file), fs.realpathSync(folder))),
  );
}

function onPath(name: string, { env }: Surroundings): string[] {
  // A relative entry would depend on the current folder, which may be the workspace.
  const folders = (env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, name));
}

function fromSetting(around: Surroundings): string[] {
  const root = around.folders[0] ?? os.homedir();
  const named = around.setting.replace("${workspaceFolder}", () => root).replace(/^~(?=[\\/])/, () => os.homedir());
  const places = path.basename(named) === named ? onPath(named, around) : [path.resolve(root, named)];
  return places.flatMap((place) => [place, place + SUFFIX]);
}

function inEnvironments({ folders, interpreter, env }: Surroundings): string[] {
  const prefixes = [
    ...folders.flatMap((folder) => [path.join(folder, ".venv"), path.join(folder, "venv")]),
    env.VIRTUAL_ENV,
    env.CONDA_PREFIX,
  ];
  // The Python extension names an interpreter, or the folder of an environment.
  const selected = interpreter && path.isAbsolute(interpreter) ? [interpreter, path.dirname(interpreter)] : [];
  return [
    ...selected.flatMap((folder) => [path.join(folder, PROGRAM), programIn(folder, "polyshade")]),
    ...prefixes.flatMap((prefix) => (prefix ? [programIn(prefix, "polyshade")] : [])),
  ];
}

function mayRun(file: string, { trusted, folders }: Surroundings): boolean {
  return trusted || !belongsToWorkspace(file, folders);
}

/** The interpreters that could make an environment, the best first. */
export function locatePythons(around: Surroundings): string[] {
  const selected = around.trusted && around.interpreter ? [around.interpreter] : [];
  const places = [...selected, ...["python3", "python"].flatMap((name) => onPath(name + SUFFIX, around))];
  return places.filter((file) => path.isAbsolute(file) && isProgram(file) && mayRun(file, around));
}

export function locateServer(around: Surroundings): Search {
  const places = around.setting
    ? fromSetting(around)
    : [
        ...(around.trusted ? inEnvironments(around) : []),
        ...onPath(PROGRAM, around),
        programIn(around.ownEnvironment, "polyshade"),
      ];
  const found = places.filter(isProgram);
  const program = found.find((file) => mayRun(file, around));
  if (program) {
    return { program };
  }
  if (found[0]) {
    return { problem: `${found[0]} is in this workspace. Trust the workspace to run it.`, canInstall: !around.setting };
  }
  if (around.setting) {
    const problem = `The setting polyshade.server.path is "${around.setting}", and no such program was found.`;
    return { problem, canInstall: false };
  }
  const trust = around.trusted ? "" : " A server in the project's environment runs only in a trusted workspace.";
  return { problem: `The polyshade server was not found.${trust}`, canInstall: true };
}
