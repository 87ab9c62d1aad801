/** The language server, kept in step with the files, and started again when its worker dies. */

import { effect, signal } from "@preact/signals";
import type * as lsp from "vscode-languageserver-types";
import { quick } from "../engine";
import { Connection } from "../engine/connection";
import { projectId, type Rules, rules } from "../work/files";
import { openFile, plain } from "./place";

export interface Problem {
  /** The file that was checked, and the place in it. */
  file: string;
  range: lsp.Range;
  severity: "error" | "warning";
  message: string;
  /** Its own place, if that is in a file that this one uses. */
  origin?: { file: string; range: lsp.Range; message: string };
  fixes: { title: string; edit: lsp.TextEdit }[];
}

export interface Report {
  /** What was checked. The places hold for no other text. */
  rules: Rules;
  problems: Problem[];
}

/** The latest report on the first file, and on the one that is open. */
export const reports = signal<ReadonlyMap<string, Report>>(new Map());
/** The worker died twice on these very files, so they are not checked again until they change. */
export const hasGivenUp = signal(false);

const ROOT = "file:///rules/";
const PAUSE = 100;
const connection = new Connection(quick.process, "lsp");

let epoch = -1;
let version = 0;
let sent: Rules | undefined;
let opened: string[] = [];

function uriOf(name: string): string {
  return ROOT + name.split("/").map(encodeURIComponent).join("/");
}

/** A bundled ruleset keeps its whole address, which names none of the files. */
export function nameOf(uri: string): string {
  return decodeURIComponent(uri.replace(ROOT, ""));
}

function sync(): void {
  if (epoch !== quick.process.epoch.peek()) {
    [epoch, opened] = [quick.process.epoch.peek(), []];
    const capabilities = { textDocument: { hover: { contentFormat: ["markdown"] } } };
    connection
      .request("initialize", { processId: null, rootUri: ROOT, capabilities })
      .catch(() => {});
    connection.notify("initialized", {});
  }
  const now = rules.peek();
  const names = [...new Set([now.main, openFile.peek()])].filter(
    (name) => name === now.main || name.endsWith(".rules"),
  );
  if (now === sent && String(names) === String(opened)) return;
  version++;
  for (const name of opened.filter((name) => !names.includes(name))) {
    connection.notify("textDocument/didClose", { textDocument: { uri: uriOf(name) } });
  }
  // Each is sent again, as a file that it uses may be the one that has changed.
  for (const name of names) {
    const [textDocument, text] = [
      { uri: uriOf(name), version },
      plain(String(now.files.get(name))),
    ];
    if (opened.includes(name)) {
      connection.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    } else {
      const item = { ...textDocument, languageId: "rulewright", text };
      connection.notify("textDocument/didOpen", { textDocument: item });
    }
  }
  [sent, opened] = [now, names];
}

/** Asks about a file. With no answer to be had, it gives null. */
export async function ask<T>(method: string, file: string, params: object): Promise<T | null> {
  if (hasGivenUp.peek()) return null;
  sync();
  const textDocument = { uri: uriOf(file) };
  return connection
    .request<T | null>(`textDocument/${method}`, { textDocument, ...params })
    .catch(() => null);
}

async function received(uri: string, checked: number, found: lsp.Diagnostic[]): Promise<void> {
  const [file, source] = [nameOf(uri), sent];
  const isCurrent = () => checked === version && source === rules.peek();
  if (!source || !isCurrent()) return;
  const range = { start: { line: 0, character: 0 }, end: { line: 2 ** 31 - 1, character: 0 } };
  const context = { diagnostics: [] };
  const actions =
    found.length && (await ask<lsp.CodeAction[]>("codeAction", file, { range, context }));
  if (!isCurrent()) return;
  const problems = found.map((each) => problemOf(file, each, actions || []));
  const others = [...reports.peek()].filter(([name]) => opened.includes(name));
  reports.value = new Map(others).set(file, { rules: source, problems });
}

function problemOf(file: string, found: lsp.Diagnostic, actions: lsp.CodeAction[]): Problem {
  const key = (each?: lsp.Diagnostic) => JSON.stringify([each?.range, each?.message]);
  const related = found.relatedInformation?.[0];
  return {
    file,
    range: found.range,
    severity: found.severity === 1 ? "error" : "warning",
    message: String(found.message),
    origin: related && {
      file: nameOf(related.location.uri),
      range: related.location.range,
      message: related.message,
    },
    fixes: actions
      .filter((action) => key(action.diagnostics?.[0]) === key(found))
      .flatMap(({ title, edit }) =>
        Object.values(edit?.changes ?? {})
          .flat()
          .map((edit) => ({ title, edit })),
      ),
  };
}

export function startChecking(): void {
  connection.onNotification = (method, params) => {
    if (method !== "textDocument/publishDiagnostics") return;
    const report = params as { uri: string; version: number; diagnostics: lsp.Diagnostic[] };
    void received(report.uri, report.version, report.diagnostics);
  };
  effect(() => {
    projectId.value;
    reports.value = new Map();
  });
  let attempts = { rules: rules.peek(), deaths: quick.process.deaths.peek() };
  effect(() => {
    const { deaths, epoch } = quick.process;
    const now = {
      rules: rules.value,
      deaths: deaths.value,
      epoch: epoch.value,
      file: openFile.value,
    };
    if (now.rules !== attempts.rules) attempts = now;
    hasGivenUp.value = now.deaths - attempts.deaths >= 2;
    const timer = setTimeout(() => hasGivenUp.peek() || sync(), PAUSE);
    return () => clearTimeout(timer);
  });
}
