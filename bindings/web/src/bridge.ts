import { KarstError, messageOf, type ErrorCode } from "./errors.js";
import createModule, { type NativeModule } from "./karst.js";

/** Where `load` finds karst.wasm: its address or its bytes. */
export type WasmSource = string | URL | BufferSource;

interface NodeGlobals {
  process?: { getBuiltinModule?(name: "node:fs"): { readFileSync(file: URL): BufferSource } };
}

let native: NativeModule | undefined;
let loading: Promise<void> | undefined;
let callbackFailure: { error: unknown } | undefined;

async function download(source: string | URL): Promise<BufferSource> {
  // No import of a Node module, which bundlers would try to resolve for browsers.
  const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.("node:fs");
  if (files && String(source).startsWith("file:")) return files.readFileSync(new URL(source));
  const response = await fetch(source);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof WebAssembly === "undefined")
    throw new KarstError("incompatible", "Karst needs WebAssembly, which is off or missing here");
  if (typeof source === "string" || source instanceof URL) {
    const address = String(source);
    source = await download(source).catch((cause: unknown) => {
      throw new KarstError("io", `cannot load ${address}: ${messageOf(cause)}`, { cause });
    });
  }
  // Not compileStreaming, which fails on a host that sends another Content-Type.
  return WebAssembly.compile(source).catch((cause: unknown) => {
    const needs = "Karst needs WebAssembly with SIMD and exceptions, and a whole karst.wasm";
    throw new KarstError("incompatible", `${needs}: ${messageOf(cause)}`, { cause });
  });
}

async function instantiate(source: WasmSource): Promise<void> {
  const compiled = await compile(source);
  native = await new Promise<NativeModule>((resolve, reject) => {
    createModule({
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(compiled, imports).then(done).catch(reject);
      },
    }).then(resolve, reject);
  });
}

/** Instantiates the module once. After a failure the next call tries again. */
export function loadModule(source?: WasmSource): Promise<void> {
  loading ??= instantiate(source ?? new URL("./karst.wasm", import.meta.url)).catch(
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/** Runs a function of native/, and throws its failure, or else that of a callback under it. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the one cast
export function call<T = void>(name: string, input: object = {}): T {
  if (!native) throw new KarstError("not_loaded", "call `await load()` before using Karst");
  const outer = callbackFailure;
  callbackFailure = undefined;
  const result = native.call(name, input);
  const inner = callbackFailure as typeof outer;
  callbackFailure = outer;
  if (inner) throw inner.error;
  if (result instanceof Error)
    throw new KarstError((result as Error & { code: ErrorCode }).code, result.message);
  return result as T;
}

/**
 * Wraps the game's code for C++ to call. An exception must not unwind through the library, so the
 * wrapper returns undefined, and `call` throws it once C++ has returned.
 */
export function callback<Inputs extends unknown[], Output>(
  work: (...inputs: Inputs) => Output,
): (...inputs: Inputs) => Output | undefined {
  return (...inputs) => {
    try {
      return work(...inputs);
    } catch (error) {
      callbackFailure ??= { error };
      return undefined;
    }
  };
}

/** Something that holds WebAssembly memory until `dispose`, or the end of a `using` block. */
export abstract class Resource {
  /** @internal */
  readonly handle: number;

  protected constructor(handle: number) {
    this.handle = handle;
  }

  /** Frees it. Later calls fail with `not_found`; a second `dispose` does nothing. */
  dispose(): void {
    call("release", { handle: this.handle });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
