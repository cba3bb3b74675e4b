// What Emscripten makes of native/.

export interface NativeModule {
  /** Runs a function of the table in native/. A failure is returned as an Error with a `code`. */
  call(name: string, input: object): unknown;
}

export default function createModule(settings: {
  instantiateWasm(imports: WebAssembly.Imports, done: (it: WebAssembly.Instance) => void): void;
}): Promise<NativeModule>;
