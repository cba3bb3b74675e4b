/** Why a call failed. The codes are those of the C++ API, and are stable between releases. */
export type ErrorCode =
  | "invalid_argument"
  | "not_found"
  | "too_large"
  | "corrupt_data"
  | "incompatible"
  | "io"
  | "not_authority"
  | "out_of_reach"
  | "not_allowed"
  | "too_soon"
  | "blocked"
  | "no_supply"
  | "in_use"
  | "lease_lost"
  | "conflict"
  | "not_loaded";

/** What a failed call throws. The call has changed nothing. */
export class KarstError extends Error {
  override readonly name = "KarstError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A refusal that is a normal part of play, and so is returned and not thrown. */
export interface Refusal {
  ok: false;
  code: ErrorCode;
  message: string;
}

/** The fields of `T`, or why there are none. */
export type Outcome<T> = ({ ok: true } & T) | Refusal;

/** @internal */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

/**
 * A misspelt option would leave its default in place, such as no save, or a server open to all.
 * @internal
 */
export function checkOptions<T extends object>(
  options: T | undefined,
  known: Record<keyof T, true>,
): void {
  const unknown = Object.keys(options ?? {}).find((key) => !Object.hasOwn(known, key));
  if (unknown === undefined) return;
  const message = `there is no option ${unknown}; there are ${Object.keys(known).join(", ")}`;
  throw new KarstError("invalid_argument", message);
}
