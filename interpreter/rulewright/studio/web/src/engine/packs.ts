/** The page's large parts. Its `<meta name="pack-NAME">` tags say where each is. */

import { signal } from "@preact/signals";
import { unzipSync } from "fflate";
import { XzReadableStream } from "xz-decompress";

/** Bytes of the packs asked for so far. */
export const download = signal({ done: 0, total: 0 });

const fetched = new Map<string, Promise<Blob>>();

function tagOf(name: string): HTMLMetaElement | null {
  return document.querySelector(`meta[name="pack-${name}"]`);
}

export function hasPack(name: string): boolean {
  return tagOf(name) !== null;
}

/** A zip archive. It is fetched once, and kept for workers that start again. */
export function pack(name: string): Promise<Blob> {
  const blob = fetched.get(name) ?? fetchPack(name);
  fetched.set(name, blob);
  blob.catch(() => fetched.delete(name));
  return blob;
}

export async function filesOfPack(name: string): Promise<Map<string, Uint8Array>> {
  const archive = new Uint8Array(await (await pack(name)).arrayBuffer());
  return new Map(Object.entries(unzipSync(archive)));
}

async function fetchPack(name: string): Promise<Blob> {
  const tag = tagOf(name);
  if (!tag) throw new Error(`the page has no pack "${name}"`);
  const size = Number(tag.dataset.size);
  let received = 0;
  const count = (done: number, total: number) => {
    const before = download.peek();
    download.value = { done: before.done + done, total: before.total + total };
  };
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      received += chunk.length;
      count(chunk.length, 0);
      next.enqueue(chunk);
    },
  });
  count(0, size);
  try {
    const response = await fetch(tag.content);
    if (!response.ok || !response.body) throw new Error(`${name}: HTTP ${response.status}`);
    // The library unpacks one stream at a time, which must not hold up the others' downloads.
    const packed = await new Response(response.body.pipeThrough(counter)).blob();
    return new Blob([await new Response(new XzReadableStream(packed.stream())).arrayBuffer()]);
  } catch (error) {
    count(-received, -size);
    throw error;
  }
}
