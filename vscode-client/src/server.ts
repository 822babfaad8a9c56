/** Starts and stops the language server, and sends it commands. */

import * as os from "node:os";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import { locateServer } from "./locate";

export const OWN_LANGUAGES = ["glsl", "isl"];
const HOST_LANGUAGES = ["c", "cpp", "html", "javascript", "javascriptreact", "python", "typescript", "typescriptreact"];

interface PythonExtension {
  environments?: { getActiveEnvironmentPath(): { path: string } };
}

function selectedInterpreter(): string | undefined {
  const python = vscode.extensions.getExtension<PythonExtension>("ms-python.python");
  return python?.isActive ? python.exports.environments?.getActiveEnvironmentPath().path : undefined;
}

function createClient(program: string, outputChannel: vscode.LogOutputChannel): LanguageClient {
  const settings = vscode.workspace.getConfiguration("polyshade");
  const embedded = settings.get<boolean>("embedded.enable", true);
  return new LanguageClient(
    "polyshade",
    "polyshade",
    // Started at home, so that nothing in an untrusted workspace can be picked up from the current folder.
    { command: program, args: ["serve", "--stdio"], options: { cwd: os.homedir() } },
    {
      documentSelector: [
        ...OWN_LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
        ...(embedded ? HOST_LANGUAGES.map((language) => ({ language, scheme: "file" })) : []),
        ...(embedded ? [{ pattern: "**/*.jscop", scheme: "file" }] : []),
      ],
      initializationOptions: {
        diagnostics: settings.get("diagnostics.scope") === "workspace" ? "pull" : "push",
        inlayHints: settings.get("inlayHints"),
        ownLanguages: OWN_LANGUAGES,
      },
      // For the table that sets a plot beside its text. The server escapes what users wrote.
      markdown: { supportHtml: true },
      outputChannel,
    },
  );
}

export class Server {
  private client: LanguageClient | undefined;
  private transition = Promise.resolve();
  private problem: string | undefined;
  private readonly output = vscode.window.createOutputChannel("polyshade", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.changed.event;

  get running(): boolean {
    return this.client?.state === State.Running;
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stop();
      await this.start();
    });
  }

  shutDown(): Promise<void> {
    return this.inTurn(() => this.stop());
  }

  async execute<Result>(command: string, document: vscode.TextDocument, ...rest: unknown[]): Promise<Result> {
    if (!this.client || !this.running) {
      throw new Error(this.problem ?? "The polyshade server is not running.");
    }
    const uri = this.client.code2ProtocolConverter.asUri(document.uri);
    return (await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [uri, ...rest] })) as Result;
  }

  /** Says once why there is no server. Someone who only edits Python or C++ is not bothered. */
  async explainAbsence(): Promise<void> {
    const problem = this.problem;
    if (!problem || !vscode.workspace.textDocuments.some(({ languageId }) => OWN_LANGUAGES.includes(languageId))) {
      return;
    }
    this.problem = undefined;
    const choice = await vscode.window.showErrorMessage(problem, "Open Settings", "Try Again");
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "polyshade.server.path");
    } else if (choice === "Try Again") {
      await this.restart();
    }
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.transition = this.transition.then(step).catch((error: unknown) => {
      this.output.error(String(error));
    });
    return this.transition;
  }

  private async start(): Promise<void> {
    const search = locateServer({
      setting: vscode.workspace.getConfiguration("polyshade").get("server.path", ""),
      folders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
      trusted: vscode.workspace.isTrusted,
      interpreter: selectedInterpreter(),
      env: process.env,
    });
    if ("problem" in search) {
      this.problem = search.problem;
      this.output.error(search.problem);
      this.changed.fire();
      void this.explainAbsence();
      return;
    }
    this.problem = undefined;
    this.output.info(`Starting ${search.program}`);
    this.client = createClient(search.program, this.output);
    this.client.onDidChangeState(() => {
      this.changed.fire();
    });
    await this.client.start();
    this.changed.fire();
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that crashed or hangs cannot be stopped politely, and must not prevent a restart.
    await client?.dispose().catch((error: unknown) => {
      this.output.warn(String(error));
    });
  }
}
