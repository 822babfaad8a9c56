/** Keeps a language server running, and sends it commands. */

import * as vscode from "vscode";
import { Connection, OWN_LANGUAGES } from "./connection";
import { installServer } from "./install";
import { locatePythons, locateServer, type Surroundings } from "./locate";
import { Notice } from "./notice";
import { selectedInterpreter } from "./python";

const MOST_CRASHES = 3;

interface Problem {
  text: string;
  offersInstall: boolean;
  isTold?: boolean;
}

export class Server {
  private connection: Connection | undefined;
  private program: string | undefined;
  private transition = Promise.resolve();
  private problem: Problem | undefined;
  /** The stage, target and variant that the user chose for each document, which a new server must be told. */
  private readonly choices = new Map<vscode.TextDocument, object>();
  private readonly notice = new Notice();
  private readonly output = vscode.window.createOutputChannel("polyshade", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.changed.event;

  constructor(
    private readonly bundledSource: string,
    private readonly ownEnvironment: string,
  ) {}

  get running(): boolean {
    return this.connection?.running ?? false;
  }

  restart(crashes = 0): Promise<void> {
    return this.inTurn(async () => {
      await this.stop();
      this.start(crashes);
    });
  }

  /** Restarts if the search now finds another program. */
  async reconsider(): Promise<void> {
    await this.transition;
    const search = locateServer(this.surroundings());
    if (("program" in search ? search.program : undefined) !== this.program) {
      await this.restart();
    }
  }

  shutDown(): Promise<void> {
    return this.inTurn(() => this.stop());
  }

  async execute<Result>(command: string, document: vscode.TextDocument, ...rest: unknown[]): Promise<Result> {
    if (!this.connection?.running) {
      throw new Error(this.problem?.text ?? "The polyshade server is not running.");
    }
    return this.connection.execute(command, document, rest);
  }

  async choose(document: vscode.TextDocument, choice: object): Promise<void> {
    await this.execute("polyshade.choose", document, choice);
    this.choices.set(document, { ...this.choices.get(document), ...choice });
  }

  forget(document: vscode.TextDocument): void {
    this.choices.delete(document);
  }

  /** Says once why there is no server. Someone who only edits Python or C++ is not bothered. */
  explainAbsence(): void {
    const { problem } = this;
    const isNeeded = vscode.workspace.textDocuments.some(({ languageId }) => OWN_LANGUAGES.includes(languageId));
    if (problem && !problem.isTold && isNeeded) {
      problem.isTold = true;
      this.notice.show(problem.text, {
        ...(problem.offersInstall ? { Install: "polyshade.install" } : {}),
        "Open Settings": "polyshade.openSettings",
        "Try Again": "polyshade.restart",
      });
    }
  }

  async install(): Promise<void> {
    this.notice.hide();
    const options = { location: vscode.ProgressLocation.Notification, title: "Installing polyshade", cancellable: true };
    try {
      await vscode.window.withProgress(options, (_, token) => {
        const stopping = new AbortController();
        token.onCancellationRequested(() => {
          stopping.abort();
        });
        const pythons = locatePythons(this.surroundings());
        return installServer(pythons, this.bundledSource, this.ownEnvironment, stopping.signal);
      });
      await this.restart();
    } catch (error) {
      this.output.error(error instanceof Error ? error.message : String(error));
      this.output.show(true);
      this.complain("polyshade was not installed; its output says why. It needs Python 3.11 and a C compiler.", true);
    }
  }

  private surroundings(): Surroundings {
    return {
      setting: vscode.workspace.getConfiguration("polyshade").get("server.path", ""),
      folders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
      trusted: vscode.workspace.isTrusted,
      interpreter: selectedInterpreter(),
      ownEnvironment: this.ownEnvironment,
      env: process.env,
    };
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.transition = this.transition.then(step).catch((error: unknown) => {
      this.output.error(String(error));
    });
    return this.transition;
  }

  private complain(text: string, offersInstall: boolean): void {
    this.problem = { text, offersInstall };
    this.output.error(text);
    this.changed.fire();
    this.explainAbsence();
  }

  private start(crashes: number): void {
    this.problem = this.program = undefined;
    this.notice.hide();
    const search = locateServer(this.surroundings());
    if ("problem" in search) {
      this.complain(search.problem, search.canInstall);
      return;
    }
    this.output.info(`Starting ${search.program}`);
    this.program = search.program;
    this.connection = new Connection(search.program, this.output);
    // Not awaited: a server that hangs at its start must not hold up the next restart.
    void this.accompany(this.connection, search.program, crashes);
  }

  private async accompany(connection: Connection, program: string, crashes: number): Promise<void> {
    const didStart = await connection.started;
    if (didStart) {
      const chosen = [...this.choices].map(([document, choice]) => this.choose(document, choice));
      await Promise.allSettled(chosen);
      this.changed.fire();
    } else {
      void connection.close();
    }
    const reason = await connection.ended;
    if (connection !== this.connection) {
      return;
    }
    if (didStart && crashes < MOST_CRASHES) {
      await this.restart(crashes + 1);
    } else {
      const trouble = didStart ? "keeps ending" : "does not start";
      this.complain(`The server ${program} ${trouble}: ${reason}.`, program.startsWith(this.ownEnvironment));
    }
  }

  private async stop(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    this.changed.fire();
    await connection?.close();
  }
}
