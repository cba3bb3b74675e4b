import { Identity, load } from "karst";
import { Controls } from "./controls.js";
import { askForPack, askToGoOn, hideDialog, showMessage } from "./dialog.js";
import { element, sentence } from "./elements.js";
import { runGame } from "./game_loop.js";
import { JoinedSession } from "./joined_session.js";
import { LocalSession } from "./local_session.js";
import type { Session } from "./session.js";
import { View } from "./view.js";

const defaultPack = "level.pack";

/** The URL of the socket, if `karst serve` has served this page. */
async function findServer(): Promise<URL | null> {
  const response = await fetch("server.json").catch(() => null);
  if (!response || response.status >= 500) throw new Error(`${location.host} is away`);
  // Some static hosts answer any path with a page.
  const server = (await response.json().catch(() => null)) as { socket?: unknown } | null;
  return typeof server?.socket === "string" ? new URL(server.socket, location.href) : null;
}

async function openHostedPack(name: string): Promise<Session> {
  const url = new URL(name, location.href);
  if (url.origin !== location.origin) throw new Error("a pack must come from the page's own host");
  const response = await fetch(url);
  if (!response.ok) throw new Error(`this host has no ${name}`);
  return LocalSession.open(url.pathname, await response.arrayBuffer());
}

/** Asks for a file for as long as no pack opens. */
async function playAlone(name: string): Promise<Session> {
  for (let opening = openHostedPack(name); ;) {
    try {
      const session = await opening;
      hideDialog();
      return session;
    } catch (error) {
      const advice = "Choose a file that “karst bake” has made.";
      const file = await askForPack("There is no level to play", `${sentence(error)} ${advice}`);
      opening = file.arrayBuffer().then((bytes) => LocalSession.open(file.name, bytes));
    }
  }
}

async function openSession(): Promise<Session> {
  const pack = new URLSearchParams(location.search).get("pack");
  const [server] = await Promise.all([pack === null ? findServer() : null, load()]);
  if (!server) return playAlone(pack ?? defaultPack);
  // A browser that stores nothing is a new player each time.
  return new JoinedSession(server, await Identity.load().catch(() => Identity.temporary()));
}

async function main(): Promise<void> {
  const canvas = element("view", HTMLCanvasElement);
  const view = View.create(canvas);
  if (!view) {
    const advice = "Turn on hardware acceleration in its settings, or try another browser.";
    showMessage(
      "WebGL is missing",
      `Karst needs WebGL 2, which this browser does not give. ${advice}`,
    );
    return;
  }
  showMessage("Karst", "Loading…");
  const session = await openSession();
  Object.assign(globalThis, { karst: session }); // For the browser's console.
  await runGame(session, new Controls(canvas), view);
}

main().catch(async (error: unknown) => {
  console.error(error);
  await askToGoOn("Karst has stopped", sentence(error), "Reload");
  location.reload();
});
