// Copies what pip needs to build the server into dist/server, from where the extension offers to install it.
import * as fs from "node:fs";
import * as path from "node:path";

const GRAMMARS = ["grammars/binding.c", "grammars/glsl/src", "grammars/isl/src"];
const filter = (file) => !/(__pycache__|\.so|\.pyd)$/.test(file);

fs.rmSync("dist/server", { recursive: true, force: true });
for (const part of ["server/polyshade", ...GRAMMARS, "pyproject.toml", "setup.py", "README.md"]) {
  fs.cpSync(path.join("..", part), path.join("dist/server", part), { recursive: true, filter });
}
