/** Decides which ruleset a visit opens. */

import { signal } from "@preact/signals";
import { toast } from "../ui/feedback";
import { isWide } from "../ui/settings";
import { followDisk, servedProject, token } from "../work/disk";
import { examples, siteRules, starter } from "../work/examples";
import { projectId } from "../work/files";
import { lastProject, open, openCopy } from "../work/project";
import { query, takeQuestion } from "../work/query";
import { rulesInLink, Unreadable } from "../work/transfer";
import { words } from "./messages";
import { screen } from "./navigation";

/** What went wrong with the visitor's last file, link or save. It stays until it is closed. */
export const trouble = signal("");

export async function reporting(work: () => Promise<unknown>): Promise<void> {
  trouble.value = "";
  try {
    await work();
  } catch (error) {
    const t = words.value;
    trouble.value =
      error instanceof Unreadable ? t.unreadable[error.reason](error.message) : t.notFetched;
  }
}

export async function openFirst(): Promise<void> {
  await reporting(openFragment);
  if (!projectId.peek()) await openLast();
  addEventListener("hashchange", () => reporting(openFragment));
  void followDisk();
}

export async function openLast(): Promise<void> {
  const last = await lastProject();
  if (last) return open(last);
  await openCopy((await siteRules().catch(() => undefined)) ?? starter());
}

async function openFragment(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  // Otherwise a reload would open it again, in place of what the visitor has made of it.
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (fragment.has("token")) {
    token.value = fragment.get("token") ?? "";
    const served = await servedProject();
    if (served) await open(served);
  } else if (fragment.has("example")) {
    const found = (await examples()).find(({ name }) => name === fragment.get("example"));
    if (!found) throw new Unreadable("damaged");
    await openCopy(found.rules);
  } else if (fragment.has("rules") || fragment.has("main") || fragment.has("query")) {
    await openCopy(rulesInLink(fragment));
    takeQuestion(fragment);
    screen.value = query.value && !isWide.peek() ? "ask" : "write";
    toast(words.value.openedLink);
  }
}
