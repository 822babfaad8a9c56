from tests.e2e.wire import at, message

SYNCS = {"notebookDocument": {"synchronization": {}}}


class Notebook:
    def __init__(self, server, folder, *texts):
        self.server, self.id = server, {"uri": (folder / "sets.ipynb").as_uri(), "version": 1}
        self.prefix = f"vscode-notebook-cell:{folder}/sets.ipynb#"
        items = [self.item(number, text) for number, text in enumerate(texts)]
        document = {**self.id, "notebookType": "jupyter-notebook", "cells": [self.cell(item) for item in items]}
        server.send(message("notebookDocument/didOpen", {"notebookDocument": document, "cellTextDocuments": items}))

    def item(self, name, text):
        return {"uri": f"{self.prefix}{name}", "languageId": "python", "version": 1, "text": text}

    def cell(self, item):
        return {"kind": 2, "document": item["uri"]}

    def change(self, **cells):
        params = {"notebookDocument": self.id, "change": {"cells": cells}}
        self.server.send(message("notebookDocument/didChange", params))

    def shows(self, name, *codes):
        def wanted(params):
            errors = [one["code"] for one in params["diagnostics"] if one["severity"] == 1]
            return params["uri"] == f"{self.prefix}{name}" and errors == list(codes)

        return self.server.published(wanted)["diagnostics"]


def test_a_cell_is_checked_with_the_imports_of_those_before_it(wire, tmp_path):
    server = wire().start(tmp_path, SYNCS)
    assert "notebookDocumentSync" in server.capabilities
    book = Notebook(server, tmp_path, "%time x = 1", 'x = 2\nrow = Set("{ [i] : 0 <= i < m }")')
    book.shows(1)
    imports = book.item("new", "from islpy import Set")
    book.change(
        structure={"array": {"start": 1, "deleteCount": 0, "cells": [book.cell(imports)]}, "didOpen": [imports]}
    )
    [error] = book.shows(1, "unknown-name")
    assert error["range"]["start"] == {"line": 1, "character": 28}

    changes = [{"range": error["range"], "text": "5"}]
    book.change(textContent=[{"document": {"uri": f"{book.prefix}1", "version": 2}, "changes": changes}])
    book.shows(1)
    assert "5" in server.ask("textDocument/hover", at(f"{book.prefix}1", 1, 11))["result"]["contents"]["value"]


def test_a_shader_in_a_cell_has_its_notebooks_settings_until_it_is_closed(wire, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/polyshade.toml").write_text("defines = { GAIN = 2.0 }")
    shader = 'source = """#version 330\nout float x;\nvoid main() { x = GAIN; int y = 0.5; }\n"""'
    server = wire().start(tmp_path, SYNCS)
    book = Notebook(server, tmp_path / "deep", shader)
    book.shows(0, "type-mismatch")
    cells = [{"uri": f"{book.prefix}0"}]
    server.send(message("notebookDocument/didClose", {"notebookDocument": book.id, "cellTextDocuments": cells}))
    assert book.shows(0) == []
