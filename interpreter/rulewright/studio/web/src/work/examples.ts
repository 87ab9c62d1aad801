/** The rulesets and the manual that come with the studio. */

import { filesOfPack, hasPack } from "../engine/packs";
import { language } from "../ui/messages";
import { type Content, contentOf, type Rules, rulesOfPack } from "./files";
import english from "./starter.en.rules";
import french from "./starter.fr.rules";

export interface Example {
  name: string;
  title: string;
  rules: Rules;
}

interface Listed {
  name: string;
  title: string;
  folder: string;
  main: string;
  files: string[];
}

function rulesUnder(folder: string, main: string, all: Map<string, Uint8Array>, names: string[]) {
  const content = (name: string): [string, Content] => [
    name,
    contentOf(name, all.get(folder + name) ?? new Uint8Array()),
  ];
  return { main, files: new Map(names.map(content)) };
}

export async function examples(): Promise<Example[]> {
  const all = await filesOfPack("examples");
  const listed: Listed[] = JSON.parse(new TextDecoder().decode(all.get("index.json")));
  return listed.map(({ name, title, folder, main, files }) => ({
    name,
    title,
    rules: rulesUnder(folder, main, all, files),
  }));
}

/** Each page's Markdown, by its path under docs/. */
export async function manual(): Promise<Map<string, string>> {
  const pages = [...(await filesOfPack("examples"))].filter(([name]) => name.startsWith("docs/"));
  return new Map(pages.map(([name, data]) => [name.slice(5), new TextDecoder().decode(data)]));
}

export function starter(): Rules {
  const [main, text] =
    language.peek() === "fr" ? ["pont.rules", french] : ["bridge.rules", english];
  return { main, files: new Map([[main, text]]) };
}

/** The ruleset that the site was written for, if any. */
export async function siteRules(): Promise<Rules | undefined> {
  return hasPack("first") ? rulesOfPack(await filesOfPack("first")) : undefined;
}
