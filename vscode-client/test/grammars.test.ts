import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const registry = new Registry({
  onigLib: loadWASM(fs.readFileSync("node_modules/vscode-oniguruma/release/onig.wasm")).then(() => ({
    createOnigScanner: (patterns: string[]) => new OnigScanner(patterns),
    createOnigString: (text: string) => new OnigString(text),
  })),
  loadGrammar: (scope) => {
    const file = `syntaxes/${scope.replace("source.", "")}.tmLanguage.json`;
    return Promise.resolve(parseRawGrammar(fs.readFileSync(file, "utf8"), file));
  },
});

const CASES: [language: string, line: string, word: string, scope: string][] = [
  ["glsl", "#version 450 core", "version", "keyword.control.directive"],
  ["glsl", "#include <a/b.glsl>", "<a/b.glsl>", "string"],
  ["glsl", "#define N 4 // size", "size", "comment"],
  ["glsl", "layout(location = 0) out f16vec4 c;", "f16vec4", "storage.type"],
  ["glsl", "uniform usampler2DArray s;", "usampler2DArray", "storage.type"],
  ["glsl", "x = shade(1.5e-3f);", "1.5e-3f", "constant.numeric"],
  ["glsl", "x = shade(gl_FragCoord);", "shade", "entity.name.function"],
  ["glsl", "for (;;) x = gl_FragCoord;", "for", "keyword.control"],
  ["isl", "{ S[i] : i // 2 > 0 AND i < n } # odd", "AND", "keyword"],
  ["isl", "{ S[i] : i // 2 > 0 } # odd", "2", "constant.numeric"],
  ["isl", "{ S[i] : i // 2 > 0 } # odd", "odd", "comment"],
  ["isl", 'domain: "{ S[i] }"', "domain", "entity.name.tag"],
  ["isl", 'domain: "{ S[i] }"', "S", "entity.name.function"],
];

for (const [language, line, word, scope] of CASES) {
  void test(`${word} is ${scope} in ${line}`, async () => {
    const grammar = await registry.loadGrammar(`source.${language}`);
    const start = line.indexOf(word);
    const token = grammar?.tokenizeLine(line, INITIAL).tokens.find(({ endIndex }) => endIndex > start);
    assert.ok(token && token.endIndex >= start + word.length);
    assert.ok(token.scopes.at(-1)?.startsWith(scope), token.scopes.join(" "));
  });
}
