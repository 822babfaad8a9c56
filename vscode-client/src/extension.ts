import * as vscode from "vscode";
import { OWN_LANGUAGES } from "./connection";
import { openSettings } from "./notice";
import { PREVIEW_SCHEME, Previews } from "./previews";
import { followInterpreter } from "./python";
import { Server } from "./server";
import { StatusItem } from "./status";

const READ_AT_START = ["server", "diagnostics", "embedded", "inlayHints"];

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const { version } = context.extension.packageJSON as { version: string };
  const ownEnvironment = vscode.Uri.joinPath(context.globalStorageUri, `server-${version}`).fsPath;
  const server = (running = new Server(context.asAbsolutePath("dist/server"), ownEnvironment));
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
    commands.registerCommand("polyshade.install", () => server.install()),
    commands.registerCommand("polyshade.openSettings", openSettings),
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
    workspace.onDidOpenTextDocument(() => {
      server.explainAbsence();
    }),
    workspace.onDidCloseTextDocument((document) => {
      server.forget(document);
      previews.forget(document.uri);
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.reconsider()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (READ_AT_START.some((section) => change.affectsConfiguration(`polyshade.${section}`))) {
        await server.restart();
      }
    }),
  );
  await server.restart();
  followInterpreter(() => void server.reconsider()).then(
    (listener) => listener && context.subscriptions.push(listener),
    () => undefined, // VS Code reports an extension that fails to start
  );
}

export async function deactivate(): Promise<void> {
  await running?.shutDown();
}
