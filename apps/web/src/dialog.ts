// The box that covers the page while nobody can play.
import { element } from "./elements.js";

const box = element("dialog", HTMLElement);
const form = element("form", HTMLFormElement);
const password = element("password", HTMLInputElement);
const pack = element("pack", HTMLInputElement);
const submit = element("submit", HTMLButtonElement);

export function showMessage(title: string, text: string): void {
  element("title", HTMLElement).textContent = title;
  element("text", HTMLElement).textContent = text;
  password.hidden = pack.hidden = submit.hidden = true;
  box.hidden = false;
  if (document.pointerLockElement) document.exitPointerLock();
}

export function hideDialog(): void {
  box.hidden = true;
}

/** Settles once the player has pressed the button. */
export function askToGoOn(title: string, text: string, button: string): Promise<void> {
  showMessage(title, text);
  submit.textContent = button;
  submit.hidden = false;
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve();
    };
  });
}

export async function askForPassword(text: string): Promise<string> {
  const pressed = askToGoOn("Password", text, "Join");
  password.value = "";
  password.hidden = false;
  password.focus();
  await pressed;
  return password.value;
}

export function askForPack(title: string, text: string): Promise<File> {
  showMessage(title, text);
  pack.value = "";
  pack.hidden = false;
  return new Promise((resolve) => {
    pack.onchange = () => {
      if (pack.files?.[0]) resolve(pack.files[0]);
    };
  });
}
