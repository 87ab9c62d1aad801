import { useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { Empty } from "../ui/feedback";
import { isWide } from "../ui/settings";
import { projectId, rules } from "../work/files";
import { Editor } from "./Editor";
import { FileTabs } from "./FileTabs";
import { words } from "./messages";
import { Problems, problems } from "./Problems";
import { openFile } from "./place";
import { reports } from "./server";
import { Tests, TestsBadge, useTests } from "./Tests";
import "./write.css";

export function Write() {
  const t = words.value;
  const content = rules.value.files.get(openFile.value) ?? "";
  return (
    <>
      <FileTabs />
      <Editor hidden={typeof content !== "string"} />
      {typeof content !== "string" && (
        <Empty icon="file">
          <p>{t.workbook}</p>
          <Button icon="download" onClick={() => download(openFile.value, content)}>
            {t.downloadFile}
          </Button>
        </Empty>
      )}
      <Drawer key={projectId.value} />
    </>
  );
}

function Drawer() {
  const t = words.value;
  const [tab, setTab] = useState<"problems" | "tests">("problems");
  const [isOpen, setOpen] = useState(isWide.peek());
  const tests = useTests();
  const tabFor = (name: typeof tab) => ({
    "aria-current": isOpen && tab === name,
    onClick() {
      setTab(name);
      setOpen(!isOpen || tab !== name);
    },
  });
  return (
    <div class="drawer">
      <div class="file-bar">
        <div class="tabs">
          <button type="button" {...tabFor("problems")}>
            {t.problems}{" "}
            {reports.value.size > 0 && (
              <span class={`badge ${problems.value[0]?.severity ?? "good"}`}>
                {problems.value.length}
              </span>
            )}
          </button>
          <button type="button" {...tabFor("tests")}>
            {t.tests} <TestsBadge job={tests} />
          </button>
        </div>
        <span class="grow" />
        <Button
          small
          look="quiet"
          icon={isOpen ? "down" : "up"}
          label={isOpen ? t.hidePanel : t.showPanel}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section class="drawer-body" hidden={!isOpen} aria-label={t[tab]} tabIndex={0}>
        {tab === "problems" ? <Problems /> : <Tests job={tests} />}
      </section>
    </div>
  );
}
