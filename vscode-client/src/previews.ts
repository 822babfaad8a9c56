/** Read-only views of what the server derives from a file. They follow the file as it is edited. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";

export const PREVIEW_SCHEME = "polyshade";
const REFRESH_DELAY_MS = 300;

export class Previews implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly lastGood = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {}

  /** The suffix gives the view its language. */
  async show(command: string, suffix: string): Promise<void> {
    const source = vscode.window.activeTextEditor?.document;
    if (source) {
      const uri = vscode.Uri.from({
        scheme: PREVIEW_SCHEME,
        path: `/${path.posix.basename(source.uri.path)}${suffix}`,
        query: source.uri.toString(),
        fragment: command,
      });
      this.changed.fire(uri);
      await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    }
  }

  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const { document } of vscode.window.visibleTextEditors) {
        if (document.uri.scheme === PREVIEW_SCHEME) {
          this.changed.fire(document.uri);
        }
      }
    }, REFRESH_DELAY_MS);
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    try {
      const source = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri.query));
      const text = await this.server.execute<string>(uri.fragment, source);
      this.lastGood.set(uri.toString(), text);
      return text;
    } catch (error) {
      const reason = (error instanceof Error ? error.message : String(error)).replace(/\s+/g, " ");
      const stale = this.lastGood.get(uri.toString());
      return stale === undefined ? `// ${reason}\n` : `// Stale, from before your edit: ${reason}\n${stale}`;
    }
  }

  forget(uri: vscode.Uri): void {
    this.lastGood.delete(uri.toString());
  }
}
