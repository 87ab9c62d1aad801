import { computed, signal } from "@preact/signals";
import { screen } from "../shell/navigation";
import { isWide } from "../ui/settings";
import { rules } from "../work/files";

export const chosenFile = signal("");
export const openFile = computed(() =>
  rules.value.files.has(chosenFile.value) ? chosenFile.value : rules.value.main,
);

/** Where the editor has been asked to put its cursor. */
export const wanted = signal<{ line: number; column: number } | null>(null);

/** Shows a place in the editor, from any screen. Lines and columns count from 1. */
export function reveal(file: string, line: number, column = 1): void {
  if (!rules.peek().files.has(file)) return;
  if (screen.peek() !== "learn" || !isWide.peek()) screen.value = "write";
  chosenFile.value = file;
  wanted.value = { line, column };
}

/** As the editor and the language server count its places. */
export function plain(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** The text with the byte order mark and line endings that its file had. */
export function savedLike(old: string, text: string): string {
  const mark = old.startsWith("\ufeff") ? "\ufeff" : "";
  return mark + (old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}
