import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { arrival, desktopSize, digWithMouse, hashOf, message, openBrowser } from "./browser.js";
import { phone, small, takePicture, useTool } from "./browser.js";
import { Program, scene, scratchFolder, until } from "./programs.js";

const anyPorts = ["--listen", "127.0.0.1:0", "--web", "127.0.0.1:0"];

async function agreement(page: Page, ...programs: Program[]): Promise<string> {
  let hashes: string[] = [];
  await until("equal hashes", async () => {
    const answers = await Promise.all(programs.map((program) => program.order("hash")));
    hashes = [await hashOf(page), ...answers.map(({ hash }) => hash)];
    const { predictions } = await page.evaluate(() => karst.client.stats());
    return new Set(hashes).size === 1 && predictions === 0;
  });
  assert.equal(await page.evaluate(() => karst.client.stats().repairs), 0);
  return hashes[0] ?? "";
}

/** Holds a control until the server has moved the page's player, and then to the same place. */
async function walk(
  page: Page,
  server: Program,
  press: () => Promise<unknown>,
  release: () => Promise<unknown>,
  distance = 1,
): Promise<void> {
  const id = await page.evaluate(() => karst.identity.id);
  const distanceFrom = async (place: number[]): Promise<number> => {
    const player = (await server.order("players")).players.find(({ identity }) => identity === id);
    assert(player, "the server knows the player by the page's key");
    return Math.hypot(...player.position.map((metres, i) => metres - (place[i] ?? 0)));
  };
  const feet = (): Promise<number[]> => page.evaluate(() => karst.play.walker.feet);
  const start = await feet();
  await press();
  await until("a walk", async () => (await distanceFrom(start)) > distance);
  await release();
  await until("one place", async () => (await distanceFrom(await feet())) < 0.002);
}

test("a desktop gives the password, and digs beside a native client", async (t) => {
  const folder = scratchFolder(t);
  const password = ["--password", "sésame"];
  const server = new Program(t, folder, ["serve", scene("patch.toml"), ...anyPorts, ...password]);
  const { listening, web } = await server.read();
  const untouched = (await server.order("hash")).hash;
  const native = new Program(t, folder, ["join", listening, ...password]);
  for (const command of ["walk 2 -7", "use dig 1 -1 0"]) await native.order(command);

  const page = await openBrowser(t, small);
  await page.goto(`http://${web}/`);
  await message(page, "The server needs a password");
  await page.fill("#password", "sesame");
  await page.click("#submit");
  await message(page, "The password is wrong");
  await page.fill("#password", "sésame");
  await page.keyboard.press("Enter");
  await arrival(page);
  await page.locator("#status", { hasText: "1 other player" }).waitFor();

  await walk(
    page,
    server,
    () => page.keyboard.down("w"),
    () => page.keyboard.up("w"),
    9, // From the spawn onto the patch.
  );
  await agreement(page, server);
  await digWithMouse(page);
  await native.order("use build 1 -1 -1 gold");
  assert.notEqual(await agreement(page, server, native), untouched);
  await takePicture(page, "page-desktop", desktopSize);
});

test("a phone joins over TLS, walks, digs and builds", async (t) => {
  const folder = scratchFolder(t);
  const key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key";
  const request = `req -x509 ${key} -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out cert`;
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "pipe" });
  const tls = ["--web-cert", "cert", "--web-key", "key"];
  const server = new Program(t, folder, ["serve", scene("endless.toml"), ...anyPorts, ...tls]);
  const { listening, web } = await server.read();
  const native = new Program(t, folder, ["join", listening]);
  await native.order("walk 1 -6");

  const page = await openBrowser(t, { ...phone, ignoreHTTPSErrors: true });
  await page.goto(`http://${web}/`);
  assert.equal(page.url(), `https://${web}/`);
  await arrival(page);
  const screen = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove", x: number, y: number): Promise<unknown> =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
  const lift = (): Promise<unknown> =>
    screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const press = async (control: string, up = 0): Promise<unknown> => {
    const box = (await page.locator(control).boundingBox()) ?? assert.fail(`${control} is hidden`);
    return touch("touchStart", box.x + box.width / 2, box.y + box.height / 2 - up);
  };

  await walk(page, server, () => press("#stick", 40), lift);
  await touch("touchStart", 200, 300);
  await touch("touchMove", 200, 450);
  await lift();
  await useTool(page, () => press("#use"), lift);
  await agreement(page, server);
  await page.tap("#build");
  await page.selectOption("#material", "gold");
  await useTool(page, () => press("#use"), lift);
  await native.order("use dig 1 -1 0");
  await agreement(page, server, native);
  await takePicture(page, "page-phone");
});

test("a player stays the same through a reload, a kick and a restart", async (t) => {
  const folder = scratchFolder(t);
  const markup = "<img src=x onerror=alert(1)>";
  const level = `[[material]]\nname = "<b>clay</b>"\n[[volume]]\nname = "ground"\nfill = "<b>clay</b>"`;
  writeFileSync(join(folder, "flat.toml"), level);
  const server = new Program(t, folder, ["serve", "flat.toml", ...anyPorts]);
  const { listening, web } = await server.read();
  const page = await openBrowser(t, small);
  await page.goto(`http://${web}/`);
  await arrival(page);
  const whoIsThere = async (program: Program): Promise<unknown> =>
    (await program.order("players")).players.map(({ player, identity }) => [player, identity]);
  const first = await page.evaluate(() => [[karst.client.author, karst.identity.id] as const]);
  assert.deepEqual(await whoIsThere(server), first);
  await page.click("#build");
  assert.equal(await page.textContent("#material"), "<b>clay</b>");

  await page.reload();
  await arrival(page);
  assert.deepEqual(await whoIsThere(server), first);
  await digWithMouse(page);
  const dug = await agreement(page, server);

  await server.order(`kick ${first[0]?.[0] ?? 0} "${markup}"`);
  await message(page, markup);
  assert.equal(await page.locator("img, b").count(), 0);
  await page.click("#submit");
  await arrival(page);

  await server.stop();
  await message(page, "The server is away");
  const again = new Program(t, folder, ["serve", "flat.toml", "--listen", listening, "--web", web]);
  await again.read();
  await arrival(page);
  assert.deepEqual(await whoIsThere(again), first);
  assert.equal(await agreement(page, again), dug);
});
