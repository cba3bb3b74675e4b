import { WebSocketTransport, type Identity, type TransportEvent } from "karst";

/** The reasons for closing after which another password may help. */
export const noPassword = "refused: the server needs a password";
export const wrongPassword = "refused: the password is wrong";

/** docs/hosting.md gives the bytes. */
const mark = 255;
const steps = { ask: 0, tell: 4 };

/** Answers a server that asks for the password. To any other it sends nothing of it. */
export class PasswordTransport extends WebSocketTransport {
  readonly #password: string;

  constructor(url: URL, identity: Identity, password: string) {
    super(url, identity);
    this.#password = password;
  }

  override poll(): TransportEvent[] {
    return super.poll().filter((event) => {
      if (event.kind !== "message" || event.channel !== "live") return true;
      if (event.bytes[0] !== mark || event.bytes[1] !== steps.ask) return true;
      const answer = Uint8Array.of(mark, steps.tell, ...new TextEncoder().encode(this.#password));
      if (this.#password) this.send(event.peer, "live", answer);
      else this.close(event.peer, noPassword);
      return false;
    });
  }
}
