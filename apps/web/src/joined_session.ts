import { Client, KarstError, MeshGround, WebSocketTransport } from "karst";
import type { DiggerDef, Identity, ToolRequest, World } from "karst";
import { askForPassword, askToGoOn, hideDialog, showMessage } from "./dialog.js";
import { sentence } from "./elements.js";
import { generators } from "./generators.js";
import { decode, encodeSteps, type Message, type PlayerSnapshot } from "./messages.js";
import { Prediction } from "./prediction.js";
import type { Figure, Opening, Play, Session } from "./session.js";
import { Walker, type WalkInput } from "./walker.js";

/** The reasons for closing after which another password may help. */
const passwordRefusals = ["refused: the server needs a password", "refused: the password is wrong"];

const secondsBetweenSteps = 0.05;
const retryMilliseconds = 1500;
/** Metres around the player that are here before they move: their reach, and a few steps. */
const arrivalDistance = 10;

/** What lasts as long as one connection. */
interface Visit {
  transport: WebSocketTransport;
  groundParts: Uint8Array[];
  others: Figure[];
  projectiles: Figure[];
  prediction?: Prediction;
  /** The request whose reply says that the ground around the player is here. */
  arrival?: number;
}

function concatenate(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** A player on a server. It asks for a password if it must, and joins again after a loss. */
export class JoinedSession implements Session {
  play: Play | null = null;
  isReady = false;
  readonly client: Client;
  readonly identity: Identity;
  readonly #url: URL;
  #visit: Visit | null;
  #password = "";
  #opening: Opening = { hint: "", lookAt: undefined };
  #sinceSteps = 0;
  #notices: string[] = [];

  constructor(url: URL, identity: Identity) {
    this.#url = url;
    this.identity = identity;
    showMessage("Karst", `Joining ${url.host}…`);
    this.#visit = this.#connect();
    const ownGround = (x: number, z: number) => this.play?.ground?.height(x, z) ?? null;
    this.client = Client.create(this.#visit.transport, { world: { generators, ownGround } });
    addEventListener("pagehide", () => this.#visit?.transport.close());
  }

  get rules(): Required<DiggerDef> {
    return this.client.rules;
  }

  get supply(): number {
    return this.client.supply;
  }

  get status(): string {
    const others = this.figures().filter(({ kind }) => kind === "player").length;
    const company = others === 1 ? "1 other player" : `${others} other players`;
    return `Player ${this.client.author} · ${company} nearby`;
  }

  figures(): Figure[] {
    return this.#visit ? [...this.#visit.others, ...this.#visit.projectiles] : [];
  }

  step(input: WalkInput, seconds: number): void {
    const visit = this.#visit;
    try {
      if (visit) this.#exchange(visit, input, seconds);
    } catch (error) {
      if (!(error instanceof KarstError)) throw error;
      this.#lose(error);
    }
    this.client.world?.update(seconds);
  }

  use(request: ToolRequest): void {
    if (!this.isReady || !this.play) return;
    this.client.place(this.play.walker.body, this.play.walker.eye);
    this.#sendSteps();
    const asked = this.client.use(request);
    if (!asked.ok && asked.code !== "too_soon") this.#notices.push(asked.message);
  }

  takeNotices(): string[] {
    return this.#notices.splice(0);
  }

  #connect(): Visit {
    const transport = new WebSocketTransport(this.#url, this.identity, this.#password);
    return { transport, groundParts: [], others: [], projectiles: [] };
  }

  #exchange(visit: Visit, input: WalkInput, seconds: number): void {
    if (this.isReady) visit.prediction?.step(input, seconds);
    this.#sinceSteps += seconds;
    if (this.#sinceSteps >= secondsBetweenSteps) this.#sendSteps();
    this.client.update(seconds);
    for (const bytes of this.client.messages()) this.#receive(visit, decode(bytes));
    for (const reply of this.client.replies()) {
      if (reply.request === visit.arrival) {
        this.isReady = true;
        hideDialog();
      } else if (!reply.ok && reply.code !== "too_soon") {
        this.#notices.push(reply.message);
      }
    }
  }

  #sendSteps(): void {
    const steps = this.#visit?.prediction?.takeUnsent() ?? [];
    if (steps.length === 0) return;
    this.#sinceSteps = 0;
    this.client.send(encodeSteps(steps));
  }

  #receive(visit: Visit, message: Message | null): void {
    const { world } = this.client;
    if (message?.kind === "ground") visit.groundParts.push(message.bytes);
    if (message?.kind === "opening") this.#opening = message.opening;
    if (message?.kind === "projectiles") visit.projectiles = message.projectiles;
    if (message?.kind !== "players" || !world) return;
    visit.others = message.others;
    // The first is reliable, and follows the ground. Later ones may overtake it.
    if (visit.prediction) visit.prediction.correct(message);
    else if (message.serial === 0) this.#arrive(visit, world, message);
  }

  #arrive(visit: Visit, world: World, first: PlayerSnapshot): void {
    const bytes = concatenate(visit.groundParts.splice(0));
    const ground = bytes.length > 0 ? MeshGround.fromBytes(bytes) : null;
    const walker = new Walker(world, ground, first.state.feet);
    this.play = { world, walker, ground, opening: this.#opening };
    visit.prediction = new Prediction(walker, first);
    visit.arrival = this.client.catchUp(arrivalDistance);
  }

  #lose(error: KarstError): void {
    this.#visit?.transport.close(undefined, error.message);
    this.#visit = null;
    this.isReady = false;
    void this.#beforeNextTry(error).then(() => {
      this.#visit = this.#connect();
      this.client.reconnect(this.#visit.transport);
    });
  }

  async #beforeNextTry({ code, message }: KarstError): Promise<void> {
    const reason = sentence(message.replace(/^refused: /, ""));
    if (code === "io") {
      showMessage("The server is away", `${reason} Trying again…`);
      return new Promise((resolve) => setTimeout(resolve, retryMilliseconds));
    }
    if (passwordRefusals.includes(message))
      this.#password = await askForPassword(reason);
    else await askToGoOn("You are not on the server", reason, "Join again");
    showMessage("Karst", `Joining ${this.#url.host}…`);
  }
}
