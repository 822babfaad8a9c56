/** What a user does and sees in VS Code's window. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";

export const PATIENCE_MS = 180_000;
export const PROJECT = "shaders";

/** Repeats a step until it works: the workbench drops keys and hovers while it is busy. */
export async function eventually(name: string, step: () => Promise<unknown>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      await step();
      console.log(`ok: ${name}`);
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw new Error(`gave up on: ${name}`, { cause: error });
      }
      await sleep(500);
    }
  }
}

export class Workbench {
  constructor(readonly page: Page) {}

  async see(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText: text }).filter({ visible: true }).first().waitFor();
  }

  async miss(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText: text }).first().waitFor({ state: "hidden" });
  }

  async click(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText: text }).first().click();
  }

  async underlined(what: string): Promise<void> {
    await eventually(what, () => this.page.locator(".squiggly-error").first().waitFor({ state: "attached" }));
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickInput(`:${line}:${column}`);
    await this.see(".quick-input-list", new RegExp(`line ${line}`, "i"));
    await this.page.keyboard.press("Enter");
  }

  async pick(label: string): Promise<void> {
    await this.click(".quick-input-list .label-name", label);
  }

  async command(title: string): Promise<void> {
    await this.quickInput(`>${title}`);
    await this.pick(title);
  }

  async open(file: string): Promise<void> {
    await eventually(`open ${file}`, async () => {
      await this.page.keyboard.press("Escape");
      await this.expand(PROJECT, true);
      await this.page.locator(".explorer-folders-view").getByRole("treeitem", { name: file }).click();
      await this.see(".tab.active", file);
    });
  }

  async hover(line: number, column: number, text: string | RegExp): Promise<void> {
    await eventually(`hover shows ${String(text)}`, async () => {
      await this.goTo(line, column);
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      await this.see(".monaco-hover", text);
    });
  }

  async outline(text: string | RegExp): Promise<void> {
    await eventually(`the outline shows ${String(text)}`, async () => {
      await this.expand("Outline", true);
      // Rows that do not fit the pane are not in the page at all.
      await this.expand(PROJECT, false);
      await this.see(".outline-element", text);
    });
  }

  async photograph(name: string): Promise<void> {
    if (process.env.SCREENSHOTS) {
      await this.page.mouse.move(0, 0);
      await sleep(1000);
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  }

  async widenSideBar(): Promise<void> {
    const { mouse } = this.page;
    const bar = await this.page.locator(".part.sidebar").boundingBox();
    assert.ok(bar);
    await mouse.move(bar.x + bar.width, 300);
    await mouse.down();
    await mouse.move(bar.x + 420, 300);
    await mouse.up();
  }

  private async expand(title: string, expanded: boolean): Promise<void> {
    const header = this.page.locator(".part.sidebar .pane-header", { hasText: title });
    if ((await header.getAttribute("aria-expanded")) !== String(expanded)) {
      await header.locator(".title").click();
    }
  }

  private async quickInput(text: string): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
  }
}
