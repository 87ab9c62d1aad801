/** What the browser keeps. A record is replaced only by someone who has seen it. */

import { signal } from "@preact/signals";
import { type IDBPDatabase, openDB } from "idb";

export interface Kept {
  id: string;
  /** The ruleset that it belongs to. */
  project: string;
  /** 0 for a record that has not been kept yet. */
  revision: number;
  /** When it was last kept, as `Date.now()`. */
  time: number;
}

/** Another tab has kept this record since it was read. */
export class Conflict<T> extends Error {
  readonly theirs: T;

  constructor(theirs: T) {
    super("changed in another tab");
    this.theirs = theirs;
  }
}

/** False while the browser refuses to keep anything: it is full, or its storage is turned off. */
export const isKeeping = signal(true);

const RECORDS = "records";
let database: Promise<IDBPDatabase> | undefined;

async function opened(): Promise<IDBPDatabase> {
  const forget = () => {
    database = undefined;
  };
  database ??= openDB("rulewright", 1, {
    upgrade(created) {
      const records = created.createObjectStore(RECORDS, { keyPath: ["shelf", "id"] });
      records.createIndex("project", ["shelf", "project"]);
    },
    terminated: forget,
  });
  database.catch(forget);
  return database;
}

/** What could not be read is missing, and the page goes on without it. */
async function reading<T>(read: (database: IDBPDatabase) => Promise<T>, missing: T): Promise<T> {
  try {
    return await read(await opened());
  } catch {
    isKeeping.value = false;
    return missing;
  }
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** Records of one sort. A new shelf needs only a new name. */
export class Shelf<T extends Kept> {
  readonly #name: string;
  readonly #otherTabs: BroadcastChannel;

  constructor(name: string) {
    this.#name = name;
    this.#otherTabs = new BroadcastChannel(`rulewright ${name}`);
  }

  get(id: string): Promise<T | undefined> {
    return reading((records) => records.get(RECORDS, [this.#name, id]), undefined);
  }

  /** Those of one ruleset, or of all. The latest comes first. */
  async list(project?: string): Promise<T[]> {
    const found = await reading<T[]>((records) => {
      const range = IDBKeyRange.bound([this.#name, project ?? ""], [this.#name, project ?? []]);
      return records.getAllFromIndex(RECORDS, "project", range);
    }, []);
    return found.sort((one, other) => other.time - one.time);
  }

  /**
   * Gives the record with its new revision, which the next `put` must bring. Throws `Conflict` if
   * the revision is not the one kept. If the browser refuses, it clears `isKeeping` and throws.
   */
  async put(record: Omit<T, "time">): Promise<T> {
    const next = { ...record, shelf: this.#name, revision: record.revision + 1, time: Date.now() };
    let old: T | undefined;
    try {
      const change = (await opened()).transaction(RECORDS, "readwrite");
      old = await change.store.get([this.#name, record.id]);
      if (old?.revision === record.revision) old = undefined;
      await Promise.all([old ?? change.store.put(next), change.done]);
    } catch (error) {
      isKeeping.value = false;
      throw error;
    }
    if (old) throw new Conflict(old);
    isKeeping.value = true;
    this.#otherTabs.postMessage(record.id);
    return next as unknown as T;
  }

  async delete(id: string): Promise<void> {
    await reading((records) => records.delete(RECORDS, [this.#name, id]), undefined);
    this.#otherTabs.postMessage(id);
  }

  /** Tells of each record that another tab keeps or deletes. Gives a function that ends this. */
  watch(listener: (id: string) => void): () => void {
    const tell = (event: MessageEvent<string>) => listener(event.data);
    this.#otherTabs.addEventListener("message", tell);
    return () => this.#otherTabs.removeEventListener("message", tell);
  }
}

/** Deletes all that belongs to a ruleset, on every shelf. */
export async function deleteProject(project: string): Promise<void> {
  await reading(async (records) => {
    for await (const cursor of records.transaction(RECORDS, "readwrite").store) {
      if (cursor.value.project === project) await cursor.delete();
    }
  }, undefined);
}
