/** One worker at a time: started when it is needed, and again after it dies. */

import { effect, signal, untracked } from "@preact/signals";
import { engineLanguage } from "../ui/messages";
import { type Files, rules } from "../work/files";
import { WorkerLost } from "./errors";
import { filesOfPack, pack } from "./packs";
import type { Channel, FromWorker, ToWorker } from "./wire";

export interface Listener {
  message(text: string): void;
  /** Nothing that was sent will be answered, and all that the worker held is gone. */
  lost(error: WorkerLost): void;
}

let address: Promise<string> | undefined;

/** A `data:` worker can start from `file://`, and is held to the page's policy on any host. */
async function workerAddress(): Promise<string> {
  const code = (await filesOfPack("worker")).get("worker.js") as BlobPart;
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(new Blob([code], { type: "text/javascript" }));
  });
}

export class Process {
  readonly state = signal<"off" | "starting" | "ready" | "failed">("off");
  /** Counts the workers lost. A ruleset's or a game's number lasts for one value of it. */
  readonly epoch = signal(0);
  /** Counts those of them that were not ended on purpose. */
  readonly deaths = signal(0);
  /** How long the last worker took to start, in milliseconds. */
  startTime = 0;
  readonly #name: string;
  readonly #listeners = new Map<Channel, Listener>();
  #worker: Promise<Worker> | undefined;
  #files: Files | undefined;
  #otherFiles: Files | undefined;

  constructor(name: string) {
    this.#name = name;
    // A session speaks one language.
    effect(() => {
      engineLanguage.value;
      untracked(() => this.#worker && this.restart());
    });
  }

  listen(channel: Channel, listener: Listener): void {
    this.#listeners.set(channel, listener);
  }

  start(): void {
    if (this.#worker) return;
    this.state.value = "starting";
    const worker = this.#launch();
    this.#worker = worker;
    worker.catch((error) => worker === this.#worker && this.#die(String(error)));
  }

  /** Has the worker see other files, for the messages that `work` sends at once. */
  withFiles<T>(files: Files, work: () => T): T {
    this.#otherFiles = files;
    try {
      return work();
    } finally {
      this.#otherFiles = undefined;
    }
  }

  /** The worker sees the ruleset's files as they are now. */
  send(kind: Channel, text: string): void {
    this.start();
    const files = this.#otherFiles ?? rules.peek().files;
    if (files !== this.#files) this.#post({ kind: "files", files });
    this.#files = files;
    this.#post({ kind, text });
  }

  restart(): void {
    this.#end("restarted");
    this.start();
  }

  #die(reason: string): void {
    const hadStarted = this.state.peek() === "ready";
    console.warn(`The ${this.#name} worker died: ${reason}`);
    this.#end(reason);
    this.state.value = hadStarted ? "off" : "failed";
    this.deaths.value++;
  }

  #end(reason: string): void {
    this.#worker?.then((worker) => worker.terminate()).catch(() => {});
    this.#worker = this.#files = undefined;
    for (const listener of this.#listeners.values()) listener.lost(new WorkerLost(reason));
    this.epoch.value++;
  }

  #post(message: ToWorker): void {
    this.#worker?.then((worker) => worker.postMessage(message)).catch(() => {});
  }

  async #launch(): Promise<Worker> {
    const epoch = this.epoch.peek();
    address ??= workerAddress();
    address.catch(() => {
      address = undefined;
    });
    const [code, runtime, libraries, engine] = await Promise.all([
      address,
      pack("runtime"),
      pack("libraries"),
      pack("engine"),
    ]);
    const worker = new Worker(code, { type: "module", name: this.#name });
    const began = performance.now();
    const receive = ({ kind, text }: FromWorker) => {
      if (epoch !== this.epoch.peek()) return;
      if (kind === "ready") {
        this.startTime = performance.now() - began;
        this.state.value = "ready";
      } else if (kind === "dead") this.#die(text);
      else this.#listeners.get(kind)?.message(text);
    };
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => receive({ kind: "dead", text: event.message ?? "" });
    worker.postMessage({
      kind: "start",
      language: engineLanguage.peek(),
      runtime,
      libraries,
      engine,
    } satisfies ToWorker);
    return worker;
  }
}
