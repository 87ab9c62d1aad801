import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { setting } from "./settings";

export type Language = "en" | "fr";

const preferred = navigator.languages.find((code) => /^(en|fr)\b/.test(code));
/** A published game has one language, which may be neither of the page's. */
const fixed = document.documentElement.dataset.language;
const first = /^fr\b/.test(fixed ?? preferred ?? "") ? "fr" : "en";
export const language = fixed ? signal<Language>(first) : setting<Language>("language", first);
export const engineLanguage = computed(() => fixed ?? language.value);

effect(() => {
  document.documentElement.lang = language.value;
});

/** A screen's words. The French must have all that the English has. Read them with `.value`. */
export function messages<T>(en: T, fr: NoInfer<T>): ReadonlySignal<T> {
  return computed(() => (language.value === "fr" ? fr : en));
}

export function plural(count: number, one: string, many: string): string {
  const form = new Intl.PluralRules(language.value).select(count);
  return `${count.toLocaleString(language.value)} ${form === "one" ? one : many}`;
}

export function percent(share: number, digits = 1): string {
  return share.toLocaleString(language.value, { style: "percent", maximumFractionDigits: digits });
}

export function moment(time: number): string {
  return new Date(time).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" });
}

/** Words that several screens use. */
export const common = messages(
  {
    close: "Close",
    cancel: "Cancel",
    stop: "Stop",
    stopped: "Stopped.",
    again: "Try again",
    working: "Working…",
    starting: "Starting the engine…",
    fetching: "Fetching the engine…",
    lost: "The engine stopped while it worked on this. Your work is safe.",
    line: (line: number) => `line ${line}`,
  },
  {
    close: "Fermer",
    cancel: "Annuler",
    stop: "Arrêter",
    stopped: "Arrêté.",
    again: "Réessayer",
    working: "Calcul en cours…",
    starting: "Démarrage du moteur…",
    fetching: "Téléchargement du moteur…",
    lost: "Le moteur s’est arrêté pendant ce calcul. Votre travail est intact.",
    line: (line) => `ligne ${line}`,
  },
);
