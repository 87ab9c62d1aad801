import { useMemo, useRef, useState } from "preact/hooks";
import { Button, Dialog, Field } from "../ui/controls";
import { Message, Notice } from "../ui/feedback";
import { isConnected } from "../work/disk";
import { rules } from "../work/files";
import { details, query, questionFields } from "../work/query";
import { downloadRules, linkTo } from "../work/transfer";
import { words } from "./messages";

/** Chat programs cut messages at about the first length, and browsers addresses at the second. */
const LONG = 2_000;
const TOO_LONG = 1_000_000;

export function Share({ onClose }: { onClose(): void }) {
  const t = words.value;
  const link = useMemo(
    () => linkTo(rules.value, questionFields()),
    [rules.value, query.value, details.value],
  );
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<"copied" | "copyByHand" | null>(null);
  const copy = async () => {
    input.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      setOutcome("copied");
    } catch {
      setOutcome("copyByHand");
    }
  };
  const isLocal = ["127.0.0.1", "localhost", "[::1]", ""].includes(location.hostname);
  return (
    <Dialog title={t.shareTitle} onClose={onClose}>
      {link.length > TOO_LONG ? (
        <Notice tone="warning">{t.tooLong}</Notice>
      ) : (
        <section class="stack tight">
          <div class="row name-row">
            <Field label={t.link}>
              <input
                ref={input}
                class="input code"
                readOnly
                value={link}
                onFocus={(event) => event.currentTarget.select()}
              />
            </Field>
            <Button look="primary" icon={outcome === "copied" ? "check" : "link"} onClick={copy}>
              {t.copy}
            </Button>
          </div>
          <p class="fine">
            <strong role="status">{outcome && `${t[outcome]} `}</strong>
            {t.aboutLink} {link.length > LONG && t.longLink(link.length)}
          </p>
          {isLocal && (
            <Notice>
              <Message text={t.localLink} />
            </Notice>
          )}
        </section>
      )}
      <section class="stack tight">
        <h3>{t.keepCopy}</h3>
        <p class="muted">{isConnected.value ? t.aboutDisk : t.onlyHereAdvice}</p>
        <div>
          <Button icon="download" onClick={() => downloadRules(rules.value)}>
            {t.download}
          </Button>
        </div>
      </section>
    </Dialog>
  );
}
