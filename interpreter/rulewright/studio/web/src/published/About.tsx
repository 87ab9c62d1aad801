import { Choice, Dialog } from "../ui/controls";
import { type Theme, theme } from "../ui/settings";
import { isKeeping } from "../work/store";
import { words } from "./messages";

export function About({ onClose }: { onClose(): void }) {
  const t = words.value;
  return (
    <Dialog title={t.about} onClose={onClose}>
      <p>
        {t.offline} {isKeeping.value ? t.keptHere : t.notKept}
      </p>
      <Choice<Theme>
        label={t.theme}
        value={theme.value}
        options={[
          ["auto", t.auto],
          ["light", t.light],
          ["dark", t.dark],
        ]}
        onChange={(chosen) => {
          theme.value = chosen;
        }}
      />
      <details class="fine licences">
        <summary>{t.licences}</summary>
        <pre lang="en">{document.getElementById("licences")?.textContent}</pre>
      </details>
      <p class="fine">{t.madeWith}</p>
    </Dialog>
  );
}
