/** One server process and the language client that talks to it. */

import { type ChildProcess, spawn } from "node:child_process";
import * as os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  State,
} from "vscode-languageclient/node";

export const OWN_LANGUAGES = ["glsl", "isl"];
const HOST_LANGUAGES = ["c", "cpp", "html", "javascript", "javascriptreact", "python", "typescript", "typescriptreact"];
// Other languages use these suffixes too, so we claim none; the server looks at the content.
const SHARED_SUFFIXES = "**/*.{slang,csh,inc,fs,cs,st,sc,ai,flow}";
const GOODBYE_MS = 2000;
const LONGEST_COMPLAINT = 4000;

/** The library would put each of its errors, such as EPIPE, into a notification. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function clientOptions(outputChannel: vscode.LogOutputChannel): LanguageClientOptions {
  const settings = vscode.workspace.getConfiguration("polyshade");
  const hosts = [
    ...HOST_LANGUAGES.map((language) => ({ language, scheme: "file" })),
    { pattern: "**/*.jscop", scheme: "file" },
    { notebook: "*", language: "python" },
  ];
  const embedded = settings.get<boolean>("embedded.enable", true);
  return {
    documentSelector: [
      ...OWN_LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
      { pattern: SHARED_SUFFIXES, scheme: "file" },
      ...(embedded ? hosts : []),
    ],
    initializationOptions: {
      diagnostics: settings.get("diagnostics.scope") === "workspace" ? "pull" : "push",
      inlayHints: settings.get("inlayHints"),
      notebooks: embedded,
      ownLanguages: OWN_LANGUAGES,
    },
    // For the table that sets a plot beside its text. The server escapes what users wrote.
    markdown: { supportHtml: true },
    outputChannel,
    // The end of the process says more than these, and `Server` acts on that.
    initializationFailedHandler: () => false,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
    },
  };
}

export class Connection {
  /** Resolves once the server is initialized, or has failed to be. */
  readonly started: Promise<boolean>;
  /** Resolves to why the process ended. */
  readonly ended: Promise<string>;
  private readonly process: ChildProcess;
  private readonly client: LanguageClient;

  constructor(program: string, output: vscode.LogOutputChannel) {
    // Started at home, so that nothing in an untrusted workspace can be picked up from the current folder.
    const process = (this.process = spawn(program, ["serve", "--stdio"], { cwd: os.homedir() }));
    let complaint = "";
    process.stderr.on("data", (data: Buffer) => {
      complaint = (complaint + data.toString()).slice(-LONGEST_COMPLAINT);
    });
    this.ended = new Promise((resolve) => {
      process.once("error", (error: NodeJS.ErrnoException) => {
        // The file itself was found, so what is missing is the interpreter on its first line.
        resolve(error.code === "ENOENT" ? "the Python that it was installed with is gone" : error.message);
      });
      process.once("close", (status, signal) => {
        resolve(complaint.trim().split("\n").at(-1) || `it ended with ${signal ?? `status ${String(status)}`}`);
      });
    });
    this.client = new QuietClient("polyshade", "polyshade", () => Promise.resolve(process), clientOptions(output));
    const initialized = this.client.start().then(
      () => true,
      () => false,
    );
    this.started = Promise.race([initialized, this.ended.then(() => false)]);
  }

  get running(): boolean {
    return this.client.state === State.Running;
  }

  async execute<Result>(command: string, document: vscode.TextDocument, rest: unknown[]): Promise<Result> {
    const uri = this.client.code2ProtocolConverter.asUri(document.uri);
    return (await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [uri, ...rest] })) as Result;
  }

  /** A server that hangs, at its start or later, is killed. */
  async close(): Promise<void> {
    await Promise.race([this.client.dispose(GOODBYE_MS).catch(() => undefined), sleep(GOODBYE_MS + 500)]);
    this.process.kill("SIGKILL");
  }
}
