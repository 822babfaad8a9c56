import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { locateServer, type Surroundings } from "../src/locate";

const root = fs.mkdtempSync(path.join(os.tmpdir(), "polyshade-"));
after(() => {
  fs.rmSync(root, { recursive: true });
});

function program(folder: string): string {
  const file = path.join(root, folder, "polyshade");
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, "", { mode: 0o755 });
  return file;
}

const [ofProject, installed, other] = [program("project/.venv/bin"), program("bin"), program("other")];

function locate(changes: Partial<Surroundings>): string {
  const folders = [path.join(root, "project")];
  const usual = { setting: "", folders, trusted: true, ownEnvironment: path.join(root, "nowhere") };
  const search = locateServer({ ...usual, env: { PATH: path.dirname(installed) }, ...changes });
  return "program" in search ? search.program : search.problem;
}

void test("the setting comes first, then the project's environment, then PATH", () => {
  assert.equal(locate({ setting: other }), other);
  assert.equal(locate({ setting: "${workspaceFolder}/../other/polyshade" }), other);
  assert.equal(locate({ setting: "polyshade" }), installed);
  assert.equal(locate({ interpreter: path.join(root, "other/python") }), other);
  assert.equal(locate({}), ofProject);
  assert.equal(locate({ folders: [], interpreter: path.join(root, "project/.venv") }), ofProject);
  assert.equal(locate({ folders: [], ownEnvironment: path.join(root, "project/.venv") }), installed);
  assert.equal(locate({ folders: [], env: {}, ownEnvironment: root }), installed);
});

void test("an untrusted workspace chooses no program", () => {
  assert.equal(locate({ trusted: false }), installed);
  assert.equal(locate({ trusted: false, interpreter: path.join(root, "other/python") }), installed);
  assert.match(locate({ trusted: false, setting: ".venv/bin/polyshade" }), /Trust the workspace/);
  assert.match(locate({ trusted: false, env: { PATH: path.dirname(ofProject) } }), /Trust the workspace/);
});

void test("a missing server is explained", () => {
  assert.match(locate({ folders: [], env: {} }), /not found/);
  assert.match(locate({ setting: "nowhere/polyshade" }), /polyshade\.server\.path is "nowhere/);
});
