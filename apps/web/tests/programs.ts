import assert from "node:assert/strict";
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";

export function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set; run ./dev web test`);
}

export const scene = (name: string): string => join(setting("KARST_ROOT"), "scenes", name);

export function scratchFolder(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "karst-page-"));
  t.after(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Asks until the answer is yes, and fails if that takes minutes. */
export async function until(what: string, isMet: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 120_000;
  while (!(await isMet())) {
    assert(Date.now() < deadline, `waited in vain for ${what}`);
    await setTimeout(100);
  }
}

interface Answer {
  ok: boolean;
  listening: string;
  web: string;
  hash: string;
  players: { player: number; identity: string; position: [number, number, number] }[];
}

/** The real `karst`, driven through its console. */
export class Program {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string, undefined>;
  readonly #ended: Promise<unknown>;
  #log = "";

  constructor(t: TestContext, folder: string, words: string[]) {
    const env = { ...process.env, XDG_STATE_HOME: folder, KARST_PASSWORD: undefined };
    this.#child = spawn(setting("KARST"), ["--json", ...words], { cwd: folder, env });
    this.#ended = once(this.#child, "exit");
    this.#child.stderr.on("data", (text: Buffer) => (this.#log += text.toString()));
    this.#lines = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
    t.after(() => this.#child.kill("SIGKILL"));
  }

  async read(): Promise<Answer> {
    const { value } = await this.#lines.next();
    return JSON.parse(value ?? assert.fail(`karst has ended: ${this.#log}`)) as Answer;
  }

  async order(command: string): Promise<Answer> {
    this.#child.stdin.write(`${command}\n`);
    const answer = await this.read();
    assert(answer.ok, `${command}: ${JSON.stringify(answer)}`);
    return answer;
  }

  async stop(): Promise<void> {
    this.#child.kill("SIGTERM");
    await this.#ended;
  }
}
