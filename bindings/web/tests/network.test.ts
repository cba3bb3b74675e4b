import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, load, Mover, Server, World } from "karst";
import type { Channel, Reply, ServerEvent, ServerOptions, Transport, TransportEvent } from "karst";
import { field, present, voxelsIn } from "./support.js";

await load();

class Pipes implements Transport {
  readonly maxUnreliableBytes = 1200;
  readonly inbox: TransportEvent[] = [];
  readonly #peers = new Map<number, { end: Pipes; peer: number }>();
  #lastPeer = 0;

  /** Gives the client's end of a new connection. */
  connect(identity: string): Pipes {
    const [end, peer] = [new Pipes(), ++this.#lastPeer];
    this.#peers.set(peer, { end, peer: 1 });
    end.#peers.set(1, { end: this, peer });
    this.inbox.push({ kind: "connected", peer, identity });
    end.inbox.push({ kind: "connected", peer: 1 });
    return end;
  }

  poll(): TransportEvent[] {
    return this.inbox.splice(0);
  }

  send(peer: number, channel: Channel, bytes: Uint8Array): void {
    const other = this.#peers.get(peer);
    other?.end.inbox.push({ kind: "message", peer: other.peer, channel, bytes });
  }

  flush(): void {}

  queuedBytes(): number {
    return 0;
  }

  close(peer: number, reason: string): void {
    const other = this.#peers.get(peer);
    if (!other) return;
    this.#peers.delete(peer);
    this.inbox.push({ kind: "disconnected", peer, reason });
    other.end.close(other.peer, reason);
  }
}

class Match {
  readonly pipes = new Pipes();
  readonly world = World.create(field, { visuals: false });
  readonly server: Server;
  readonly clients: Client[] = [];
  readonly events: ServerEvent[] = [];
  readonly replies: Reply[] = [];
  readonly messages: Uint8Array[] = [];
  readonly #stance = new Mover([0, 0, 0]);

  constructor(options?: ServerOptions) {
    this.server = Server.create(this.world, this.pipes, options);
  }

  join(identity: string, credentials?: string): Client {
    this.clients.push(Client.create(this.pipes.connect(identity), { credentials }));
    return present(this.clients.at(-1));
  }

  run(): void {
    const { body, eye } = this.#stance;
    for (let tick = 0; tick < 30; tick++) {
      this.server.update(1 / 30);
      this.world.update(1 / 30);
      for (const event of this.server.events()) {
        this.events.push(event);
        if (event.kind === "joined") this.server.digger(event.peer)?.place(body, eye);
      }
      for (const client of this.clients) {
        client.update(1 / 30);
        if (client.author !== 0) client.place(body, eye);
        client.world?.update(1 / 30);
        this.replies.push(...client.replies());
        this.messages.push(...client.messages());
      }
    }
  }

  [Symbol.dispose](): void {
    for (const part of [this.world, this.server, ...this.clients]) part.dispose();
  }
}

test("two clients see each other's digs, and the right one is credited", () => {
  using match = new Match({ rules: { reach: 7, supply: {} } });
  match.world.dig([-9, 0, 0], 2);
  const [ada, bo] = [match.join("ada"), match.join("bo")];
  assert.equal(ada.world, null);
  match.run();
  assert.equal(bo.rules.reach, 7);
  const asked = bo.use({ aim: [2, -1, 0] });
  assert.ok(asked.ok);
  assert.equal(bo.stats().predictions, 1);
  match.run();
  const reply = present(match.replies[0]);
  assert.ok(reply.ok && reply.request === asked.request && voxelsIn(reply.dug) > 0);
  assert.deepEqual([ada.supply, bo.supply], [0, 1]);
  assert.equal(match.world.ownerOf(bo.author), "bo");
  assert.ok(match.events.some((event) => event.kind === "used" && event.peer === 2));
  for (const client of [ada, bo]) assert.equal(client.world?.hash(), match.world.hash());
  assert.throws(() => ada.world?.dig([0, 0, 0], 1), { code: "not_authority" });
});

test("the game's messages go both ways", () => {
  using match = new Match();
  const client = match.join("ada");
  match.run();
  client.send(Uint8Array.of(1, 0, 255));
  match.server.send(1, Uint8Array.of(2), "unreliable");
  const request = client.catchUp();
  match.run();
  const got = match.events.find((event) => event.kind === "message");
  assert.deepEqual(got?.bytes, Uint8Array.of(1, 0, 255));
  assert.deepEqual(match.messages, [Uint8Array.of(2)]);
  assert.equal(match.replies[0]?.request, request);
  assert.throws(() => client.send(new Uint8Array(70_000)), { code: "too_large" });
});

test("a client that has lost its connection joins again with the same world", () => {
  using match = new Match();
  const client = match.join("ada");
  match.run();
  const [world, digger] = [client.world, present(match.server.digger(1))];
  match.pipes.close(1, "the cable is cut");
  assert.throws(() => match.run(), { code: "io", message: /the cable is cut/ });
  assert.throws(() => digger.author, { code: "not_found" });
  match.world.dig([5, 0, 0], 2);
  client.reconnect(match.pipes.connect("ada"));
  match.run();
  assert.equal(client.world, world);
  assert.equal(world?.hash(), match.world.hash());
});

test("a server turns away whom it does not admit", () => {
  using match = new Match({
    admit: (owner, password) => (password === "sesame" ? { owner } : { refusal: "wrong word" }),
  });
  match.join("ada", "sesame");
  match.run();
  assert.deepEqual(match.events, [{ kind: "joined", peer: 1, owner: "ada" }]);
  match.join("bo", "barley");
  assert.throws(() => match.run(), { code: "not_allowed", message: /wrong word/ });
});

test("a transport's mistakes reach the caller", () => {
  const pipes = new Pipes();
  using client = Client.create(pipes);
  pipes.inbox.push({ kind: "message", peer: 1, channel: "fast" as never, bytes: Uint8Array.of(1) });
  assert.throws(() => client.update(0.1), /channel must be one of live, bulk, unreliable/);
  using other = Client.create(Object.assign(new Pipes(), { poll: () => assert.fail("no socket") }));
  assert.throws(() => other.update(0.1), /no socket/);
});
