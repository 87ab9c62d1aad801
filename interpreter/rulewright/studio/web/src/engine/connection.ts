/** JSON-RPC on one channel of a worker. */

import type { Error as Failure } from "../generated/rpc-response";
import { EngineError } from "./errors";
import type { Process } from "./process";
import type { Channel } from "./wire";

interface Message {
  id?: number | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: Failure;
}

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class Connection {
  onNotification: (method: string, params: unknown) => void = () => {};
  readonly #process: Process;
  readonly #channel: Channel;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;

  constructor(process: Process, channel: Channel) {
    this.#process = process;
    this.#channel = channel;
    process.listen(channel, {
      message: (text) => this.#receive(JSON.parse(text)),
      lost: (error) => {
        for (const waiting of this.#waiting.values()) waiting.reject(error);
        this.#waiting.clear();
      },
    });
  }

  request<Result>(method: string, params: unknown): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#send({ id: this.#lastId, method, params });
    });
  }

  notify(method: string, params: unknown): void {
    this.#send({ method, params });
  }

  #send(message: Message): void {
    this.#process.send(this.#channel, JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  #receive(message: Message): void {
    if (message.method) {
      this.onNotification(message.method, message.params);
      return;
    }
    // A line that could not be read is answered with no id, but in its turn.
    const id = message.id ?? this.#waiting.keys().next().value ?? 0;
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (message.error) waiting?.reject(new EngineError(message.error));
    else waiting?.resolve(message.result);
  }
}
