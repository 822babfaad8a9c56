import * as vscode from "vscode";
import { PREVIEW_SCHEME, Previews } from "./previews";
import { OWN_LANGUAGES, Server } from "./server";
import { StatusItem } from "./status";

const READ_AT_START = ["server", "diagnostics", "embedded", "inlayHints"];

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (running = new Server());
  const status = new StatusItem(server);
  const previews = new Previews(server);
  const refresh = () => {
    status.refreshSoon();
    previews.refreshSoon();
  };
  const { commands, languages, window, workspace } = vscode;
  context.subscriptions.push(
    status,
    commands.registerCommand("polyshade.restart", () => server.restart()),
    commands.registerCommand("polyshade.switch", () => status.switch().then(refresh)),
    commands.registerCommand("polyshade.showExpandedSource", () =>
      previews.show("polyshade.expandedSource", ".expanded.glsl"),
    ),
    commands.registerCommand("polyshade.showGeneratedLoops", () => previews.show("polyshade.generatedLoops", ".loops.c")),
    workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, previews),
    server.onDidChangeState(refresh),
    window.onDidChangeActiveTextEditor(refresh),
    languages.onDidChangeDiagnostics(refresh),
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme !== PREVIEW_SCHEME && OWN_LANGUAGES.includes(document.languageId)) {
        refresh();
      }
    }),
    workspace.onDidOpenTextDocument(() => server.explainAbsence()),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (READ_AT_START.some((section) => change.affectsConfiguration(`polyshade.${section}`))) {
        await server.restart();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.shutDown();
}
