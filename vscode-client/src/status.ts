/** The status bar item, which shows and switches a shader's stage, target and variant. */

import * as vscode from "vscode";
import type { Server } from "./server";

/** One entry of the answer to the server's `polyshade.status` command. */
interface Aspect {
  name: string;
  value: string | null;
  reason: string;
  choices: string[];
}

/** The answer to `polyshade.coverage`. */
interface Coverage {
  lines: number;
  checked: number;
  holes: { line: number; reason: string; remedy: string | null }[];
}

const MOST_HOLES_SHOWN = 5;
const REFRESH_DELAY_MS = 300;

function activeShader(): vscode.TextDocument | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document?.languageId === "glsl" && ["file", "untitled"].includes(document.uri.scheme) ? document : undefined;
}

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("polyshade.status", vscode.StatusBarAlignment.Right, 100);
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.item.name = "polyshade";
  }

  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.refresh().catch(() => {
        this.item.hide();
      });
    }, REFRESH_DELAY_MS);
  }

  async switch(): Promise<void> {
    const document = activeShader();
    if (!document) {
      return;
    }
    const aspects = await this.server.execute<Aspect[]>("polyshade.status", document);
    const picked = await vscode.window.showQuickPick(
      aspects
        .filter(({ choices }) => choices.length > 0)
        .map((aspect) => ({ label: aspect.name, description: aspect.value ?? "", detail: aspect.reason, aspect })),
      { title: "Check this file with another…" },
    );
    if (!picked) {
      return;
    }
    const { name, choices } = picked.aspect;
    const automatic = { label: "automatic", description: "from the settings and the file", value: null };
    const choice = await vscode.window.showQuickPick([automatic, ...choices.map((value) => ({ label: value, value }))], {
      title: `Choose the ${name}`,
    });
    if (choice) {
      await this.server.choose(document, { [name]: choice.value });
      await this.refresh();
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.item.dispose();
  }

  private async refresh(): Promise<void> {
    const document = activeShader();
    if (!document) {
      this.item.hide();
    } else if (!this.server.running) {
      this.show("$(warning) polyshade", "The server is not running. Click to start it.", "polyshade.restart");
    } else {
      const aspects = await this.server.execute<Aspect[]>("polyshade.status", document);
      const { lines: all, checked, holes } = await this.server.execute<Coverage>("polyshade.coverage", document);
      if (document === activeShader()) {
        const share = checked < all ? [`${Math.floor((100 * checked) / all)}% checked`] : [];
        const text = [...aspects.flatMap(({ value }) => value ?? []), ...share].join(" · ");
        const lines = aspects.map(({ name, value, reason }) => `${name}: ${value ?? "unknown"} (${reason})`);
        for (const { line, reason, remedy } of holes.slice(0, MOST_HOLES_SHOWN)) {
          lines.push(`Not checked, line ${line}: ${reason}${remedy ? `; ${remedy}` : ""}`);
        }
        this.show(text, lines.join("\n"), "polyshade.switch");
      }
    }
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}
