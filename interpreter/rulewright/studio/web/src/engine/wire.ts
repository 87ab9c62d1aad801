/** What the page and a worker say to each other. */

import type { Files } from "../work/files";

export type Channel = "rpc" | "lsp";

export type ToWorker =
  | { kind: "start"; language: string; runtime: Blob; libraries: Blob; engine: Blob }
  | { kind: "files"; files: Files }
  | { kind: Channel; text: string };

export type FromWorker = { kind: Channel | "ready" | "dead"; text: string };
