import { signal } from "@preact/signals";

/** What is in the Ask screen's box. A link carries it. */
export const query = signal("");
