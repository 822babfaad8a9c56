/** Tells the user why there is no server, for as long as that is so. */

import * as vscode from "vscode";

export class Notice {
  private takeBack: (() => void) | undefined;

  /** `offers` maps a link's text to its command. Only a progress notification can be taken back. */
  show(problem: string, offers: Record<string, string>): void {
    this.hide();
    // A path or a server's output must not make a link.
    const text = problem.replaceAll("](", "] (");
    const links = Object.entries(offers).map(([title, command]) => `[${title}](command:${command})`);
    const mended = new Promise<void>((resolve) => (this.takeBack = resolve));
    const options = { location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (progress) => {
      progress.report({ message: `${text} ${links.join(" · ")}`, increment: 100 });
      return mended;
    });
  }

  hide(): void {
    this.takeBack?.();
  }
}

/** Opens the tab on which the server's path is set, or can be. */
export async function openSettings(): Promise<void> {
  const inWorkspace = vscode.workspace.getConfiguration("polyshade").inspect("server.path")?.workspaceValue;
  const tab = inWorkspace ? "Workspace" : vscode.env.remoteName ? "Remote" : "";
  await vscode.commands.executeCommand(`workbench.action.open${tab}Settings`, { query: "polyshade.server.path" });
}
