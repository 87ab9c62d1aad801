import { effect, type Signal, signal } from "@preact/signals";

/** A small text that the browser remembers, if it is willing to. */
export function setting<T extends string = string>(
  name: string,
  initial: NoInfer<T>,
  storage: "localStorage" | "sessionStorage" = "localStorage",
): Signal<T> {
  const key = `rulewright.${name}`;
  const value = signal(attempt(() => window[storage].getItem(key) as T | null) ?? initial);
  let last = value.peek();
  effect(() => {
    if (value.value !== last) attempt(() => window[storage].setItem(key, value.value));
    last = value.value;
  });
  addEventListener("storage", (event) => {
    if (event.key !== key || !event.newValue || event.storageArea !== window[storage]) return;
    last = event.newValue as T;
    value.value = last;
  });
  return value;
}

function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export type Theme = "auto" | "light" | "dark";
export const theme = setting<Theme>("theme", "auto");

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

const wide = matchMedia("(min-width: 60rem)");
/** Whether two panes fit side by side. */
export const isWide = signal(wide.matches);
wide.addEventListener("change", () => {
  isWide.value = wide.matches;
});
