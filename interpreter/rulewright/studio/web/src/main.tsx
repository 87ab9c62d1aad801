import "./ui/styles.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { slow } from "./engine";
import { App } from "./shell/App";
import { words } from "./shell/messages";
import { save } from "./shell/Notices";
import { openFirst } from "./shell/opening";
import { toast } from "./ui/feedback";
import { projectId, rules } from "./work/files";
import { isUnkept, rival, takenFromTabs } from "./work/project";
import { takeQuestion } from "./work/query";
import { keepVersion } from "./work/versions";
import { startChecking } from "./write/server";

slow.process.start();

// A question is about one ruleset.
effect(() => {
  projectId.value;
  takeQuestion();
});
effect(() => {
  if (takenFromTabs.value) toast(words.peek().takenFromTab);
});
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  void save();
});
addEventListener("beforeunload", (event) => {
  if (rival.peek()) void keepVersion(projectId.peek(), rules.peek(), "tab");
  if (isUnkept()) event.preventDefault();
});

await openFirst();
render(<App />, document.getElementById("app") as HTMLElement);

// The first chart comes sooner if the second worker does not compete with it for the processor.
const end = effect(() => {
  if (slow.process.state.value === "starting") return;
  queueMicrotask(() => {
    end();
    startChecking();
  });
});
