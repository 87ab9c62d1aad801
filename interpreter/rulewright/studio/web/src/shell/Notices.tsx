/** What needs the visitor's answer, above every screen. */

import { quick, slow } from "../engine";
import { Button } from "../ui/controls";
import { Message, Notice, toast } from "../ui/feedback";
import { common } from "../ui/messages";
import { clashes, isConnected, isFromDisk, saveToDisk, settleClash } from "../work/disk";
import { rules } from "../work/files";
import { rival, settle } from "../work/project";
import { isKeeping } from "../work/store";
import { downloadRules } from "../work/transfer";
import { words } from "./messages";
import { trouble } from "./opening";

export async function save(): Promise<void> {
  const t = words.value;
  if (!isConnected.value) return toast(isKeeping.value ? t.keptAsYouType : t.notKeptAdvice);
  try {
    const passedOver = await saveToDisk();
    trouble.value = "";
    if (passedOver?.length) toast(t.passedOver(passedOver.join(", ")));
  } catch (error) {
    trouble.value = t.notSaved(error instanceof Error ? error.message : "");
  }
}

export function Notices() {
  const t = words.value;
  const choice = (choose: typeof settle, theirs: string) => (
    <>
      <Button small onClick={() => choose("mine")}>
        {t.keepMine}
      </Button>
      <Button small onClick={() => choose("theirs")}>
        {theirs}
      </Button>
    </>
  );
  const dismiss = () => {
    trouble.value = "";
  };
  const hasFailed = [quick, slow].some(({ process }) => process.state.value === "failed");
  return (
    <div class="notices">
      {trouble.value && (
        <Notice
          urgent
          tone="error"
          actions={
            <Button small onClick={dismiss}>
              {common.value.close}
            </Button>
          }
        >
          <Message text={trouble.value} />
        </Notice>
      )}
      {rival.value && (
        <Notice urgent tone="warning" actions={choice(settle, t.useOtherTab)}>
          {t.rival}
        </Notice>
      )}
      {isConnected.value && clashes.value.length > 0 && (
        <Notice urgent tone="warning" actions={choice(settleClash, t.useDisk)}>
          {t.clash(clashes.value.join(", "))}
        </Notice>
      )}
      {isFromDisk.value && !isConnected.value && (
        <Notice>
          <Message text={t.disconnected} />
        </Notice>
      )}
      {!isKeeping.value && (
        <Notice
          urgent
          tone="warning"
          actions={
            <Button small onClick={() => downloadRules(rules.value)}>
              {t.download}
            </Button>
          }
        >
          {t.notKeptAdvice}
        </Notice>
      )}
      {hasFailed && (
        <Notice
          urgent
          tone="error"
          actions={
            <Button small onClick={() => location.reload()}>
              {t.reload}
            </Button>
          }
        >
          {t.noEngine}
        </Notice>
      )}
    </div>
  );
}
