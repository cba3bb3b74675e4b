import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { TestContext } from "node:test";
import type { Client, Identity, Mover, World } from "karst";
import {
  chromium,
  type BrowserContextOptions,
  type Page,
  type ViewportSize,
} from "playwright-core";
import { setting, until } from "./programs.js";

declare global {
  /** What the page leaves for the browser's console. */
  const karst: {
    play: { world: World; walker: Mover };
    client: Client;
    identity: Identity;
  };
}

export const desktopSize = { width: 1280, height: 720 };
export const phone = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
/** Without a GPU, each pixel takes time. */
export const small = { viewport: { width: 480, height: 320 } };

/** The test fails if the page throws, or if a script or a shader logs an error. */
export async function openBrowser(
  t: TestContext,
  options: BrowserContextOptions,
  flags = ["--enable-unsafe-swiftshader"],
): Promise<Page> {
  const name = process.env.CHROMIUM ?? "chromium";
  const places = setting("PATH").split(delimiter);
  const executablePath = places.map((folder) => resolve(folder, name)).find(existsSync);
  assert(executablePath, `${name} is not on the PATH`);
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic", ...flags] });
  const page = await browser.newPage(options);
  const errors: string[] = [];
  page.setDefaultTimeout(120_000);
  // Drawing without a GPU would take all of the CPU. The page plays on between its frames.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => window.setTimeout(() => request(draw), 2000);
  });
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => {
    const isOfNetwork = /^(Failed to load resource|WebSocket connection)/.test(line.text());
    if (line.type() === "error" && !isOfNetwork) errors.push(line.text());
  });
  t.after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

export const arrival = (page: Page): Promise<void> => page.locator("#status").waitFor();

export async function message(page: Page, text: string): Promise<void> {
  await page.locator("#dialog", { hasText: text }).waitFor();
}

export const hashOf = (page: Page): Promise<string> => page.evaluate(() => karst.play.world.hash());

/** Holds a control until the ground has changed. */
export async function useTool(
  page: Page,
  press: () => Promise<unknown>,
  release: () => Promise<unknown>,
): Promise<void> {
  const before = await hashOf(page);
  await press();
  await until("the tool to work", async () => (await hashOf(page)) !== before);
  await release();
}

/** Presses and releases with the mouse, which the page takes for itself at the first click. */
export async function digWithMouse(page: Page): Promise<void> {
  await page.mouse.click(200, 40);
  await until("the mouse", () => page.evaluate(() => document.pointerLockElement !== null));
  await page.mouse.move(200, 200, { steps: 2 });
  await useTool(
    page,
    () => page.mouse.down(),
    () => page.mouse.up(),
  );
}

export async function takePicture(page: Page, name: string, size?: ViewportSize): Promise<void> {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.evaluate(() => karst.play.world.finishMeshing());
  if (size) await page.setViewportSize(size);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.screenshot({ path: join(setting("KARST_PICTURES"), `${name}.png`) });
}
