import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";
import { test, type TestContext } from "node:test";
import { arrival, digWithMouse, hashOf, message, openBrowser, small } from "./browser.js";
import { Program, scratchFolder, setting, until } from "./programs.js";

const level = `
[player]
spawn = [5, 2, -3]
may_paint = false
hint = "Dig <b>here</b>"
tool = { size = [2, 2, 2] }
[[volume]]
name = "ground"
size = [64, 32, 64]
fill = "dirt"
[[cloud]]
position = [-20, 1, 20]
sustain = "forever"
max_voxels = 100
`;

/** A plain host, with no special header and no type for WebAssembly. Gives the page's URL. */
async function hostPage(t: TestContext, folder: string): Promise<string> {
  cpSync(join(setting("KARST_ROOT"), "build/share/karst/web"), folder, { recursive: true });
  const types: Partial<Record<string, string>> = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
  };
  const server = createServer((request, response) => {
    const name = basename(request.url?.split("?")[0]?.replace(/\/$/, "/index.html") ?? "");
    if (!readdirSync(folder).includes(name)) response.writeHead(404).end();
    else {
      response.setHeader("Content-Type", types[extname(name)] ?? "application/octet-stream");
      response.end(readFileSync(join(folder, name)));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/some/folder/`;
}

test("from a static host it plays a pack by its rules, and keeps the hole", async (t) => {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "level.toml"), level);
  assert((await new Program(t, folder, ["bake", "level.toml", "level.pack"]).read()).ok);
  const url = await hostPage(t, folder);
  const page = await openBrowser(t, small);
  await page.goto(url);
  await arrival(page);
  const untouched = await new Program(t, folder, ["run", "level.pack"]).order("hash");
  assert.equal(await hashOf(page), untouched.hash);
  const hint = await page.evaluate(() => document.getElementById("hint")?.textContent);
  assert.equal(hint, "Dig <b>here</b>");
  assert.deepEqual(
    await page.evaluate(() => karst.play.walker.feet.map(Math.round).map(Math.abs)),
    [5, 0, 3],
  );
  assert.equal(await page.evaluate(() => karst.play.world.smoke.clouds().length), 1);
  assert(await page.isVisible("#build"));
  assert(!(await page.isVisible("#paint")));

  await digWithMouse(page);
  await until("the save", () => page.evaluate(() => !karst.play.world.stats().unsaved));
  const dug = await hashOf(page);
  await page.reload();
  await arrival(page);
  assert.equal(await hashOf(page), dug);

  await page.goto(`${url}?pack=<b>other</b>`);
  await message(page, "This host has no <b>other</b>");
  await page.setInputFiles("#pack", join(folder, "level.toml"));
  await page.locator("#dialog", { hasNotText: "This host has no" }).waitFor();
  await page.setInputFiles("#pack", join(folder, "level.pack"));
  await arrival(page);
  assert.equal(await hashOf(page), untouched.hash);
});

test("it says when WebGL is missing", async (t) => {
  const page = await openBrowser(t, small, ["--disable-3d-apis"]);
  await page.goto(await hostPage(t, scratchFolder(t)));
  await message(page, "WebGL is missing");
});

test("a page of another origin gets through only if the server lists it", async (t) => {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "level.toml"), level);
  writeFileSync(join(folder, "other.html"), "<!doctype html><title>Another page</title>");
  const url = new URL("other.html", await hostPage(t, folder));
  const page = await openBrowser(t, small);
  await page.goto(url.href);
  const opens = async (...options: string[]): Promise<boolean> => {
    const serve = "serve level.toml --no-save --listen 127.0.0.1:0 --web 127.0.0.1:0".split(" ");
    const { web } = await new Program(t, folder, [...serve, ...options]).read();
    const connect = (address: string): Promise<boolean> =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${address}/socket`, "karst");
        socket.onopen = () => resolve(true);
        socket.onerror = () => resolve(false);
      });
    return page.evaluate(connect, web);
  };
  assert.equal(await opens(), false);
  assert.equal(await opens("--web-origin", url.origin), true);
});
