/** An element of index.html. All text goes into these through `textContent`, never as markup. */
export function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** Makes a sentence of one of the library's messages, which begin in lower case. */
export function sentence(cause: unknown): string {
  const text = cause instanceof Error ? cause.message : String(cause);
  return `${text.replace(/^\p{Ll}+\s/u, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`;
}
