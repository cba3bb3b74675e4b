import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium, type BrowserContext, type Page } from "playwright-core";
import type { Game } from "./page.js";
import { bake, present, setting } from "./support.js";

declare const game: Game;

const imports = {
  three: "/node_modules/three/build/three.module.js",
  karst: "/node_modules/karst/dist/index.js",
  "karst/three": "/node_modules/karst/dist/three/index.js",
};
const html = `<!doctype html><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>
<script type="module" src="page.js"></script>`;
const pack = bake("scenes/valley.toml");

// A plain static host: it sends no header for isolation, and no type for karst.wasm.
const host = createServer((request, response) => {
  const file = new URL(`.${new URL(request.url ?? "/", "file:").pathname}`, import.meta.url);
  if (request.url === "/") return response.setHeader("Content-Type", "text/html").end(html);
  if (request.url === "/level.pack") return response.end(pack);
  if (!/\.(js|wasm)$/.test(file.pathname) || !existsSync(file))
    return response.writeHead(404).end();
  if (file.pathname.endsWith(".js")) response.setHeader("Content-Type", "text/javascript");
  return response.end(readFileSync(file));
});
await new Promise<void>((resolve) => host.listen(0, "127.0.0.1", resolve));

const onPath = process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? present(onPath?.find((file) => existsSync(file))),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  host.close();
});

async function whenLoaded(page: Page): Promise<void> {
  await page.waitForFunction(() => "game" in globalThis, null, { polling: 50 });
  await page.evaluate(() => game.look([-20, -6.5, 25], [-20.5, -11, 18.5]));
}

async function open(context: BrowserContext, complaints: string[]): Promise<Page> {
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    const isOfDriver = message.text().includes("GL Driver Message");
    if (["error", "warning"].includes(message.type()) && !isOfDriver)
      complaints.push(message.text());
  });
  await page.goto(`http://127.0.0.1:${(host.address() as AddressInfo).port}/`);
  await whenLoaded(page);
  return page;
}

/** Draws, keeps the picture, and tells what is in its middle. */
async function shoot(page: Page, name: string) {
  const wasSpread = await page.evaluate(() => game.draw());
  await page.screenshot({ path: join(setting("KARST_PICTURES"), `${name}.png`) });
  const [colour, depth] = await page.evaluate(() => [game.centre(), game.depth()] as const);
  return { wasSpread, colour, depth };
}

const hashOf = (page: Page): Promise<string> => page.evaluate(() => game.world.hash());

test("a hole that is dug by touch is there after a reload, and in the next tab", async () => {
  const complaints: string[] = [];
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const context = await browser.newContext(phone);
  const page = await open(context, complaints);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  const [undug, before] = [await hashOf(page), await shoot(page, "phone")];
  assert.ok(before.wasSpread, "meshing is spread over frames");
  await page.touchscreen.tap(195, 422);
  const dug = await hashOf(page);
  assert.notEqual(dug, undug);

  await page.reload();
  await whenLoaded(page);
  assert.equal(await hashOf(page), dug);
  const after = await shoot(page, "phone-reloaded");
  assert.ok(present(after.depth) > 9, "the meshes have the hole");
  assert.notDeepEqual(after.colour, before.colour, "the patch has cut the yard's own mesh");

  await page.touchscreen.tap(100, 500);
  const second = await open(context, complaints);
  assert.notEqual(await hashOf(second), dug);
  assert.equal(await hashOf(second), await hashOf(page));
  await page.evaluate(() => game.world.dig([0, -4, 0], 2));
  await assert.rejects(
    page.evaluate(() => game.world.save()),
    /opened in another page/,
  );
  assert.equal(await second.evaluate(() => game.openTwiceAtOnce()), 1);
  await context.close();
  assert.deepEqual(complaints, []);
});

test("ground, water, smoke and the game's own textures are drawn", async () => {
  const complaints: string[] = [];
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  const page = await open(context, complaints);
  await page.evaluate(() => {
    game.world.smoke.add([-11, -9, 18], { colour: [0.9, 0.2, 0.2], maxVoxels: 900 });
    for (let step = 0; step < 40; step++) game.world.update(0.1);
    game.look([-24, -7.5, 26], [-11, -9, 18]);
  });
  const smoke = (await shoot(page, "desktop-smoke")).colour;
  assert.ok(smoke[0] > 2 * smoke[1], `${smoke.join()} is not red smoke`);

  await page.evaluate(() => game.look([-40, -3, 4], [-36, -6.78, 0]));
  const water = (await shoot(page, "desktop-water")).colour;
  assert.ok(water[2] > 1.3 * water[0], `${water.join()} is not water`);

  await page.evaluate(() => {
    game.retexture("gold");
    game.world.build([-54, 1, 37], 2, "gold");
    game.look([-54, 1, 43], [-54, 1, 37]);
  });
  const image = (await shoot(page, "desktop-texture")).colour;
  assert.ok(image[0] > 3 * image[1], `${image.join()} is not the image`);
  await context.close();
  assert.deepEqual(complaints, []);
});
