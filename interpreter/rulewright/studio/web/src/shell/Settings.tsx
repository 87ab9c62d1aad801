import { Choice, Dialog } from "../ui/controls";
import { type Language, language } from "../ui/messages";
import { type Theme, theme } from "../ui/settings";
import { words } from "./messages";

export function Settings({ onClose }: { onClose(): void }) {
  const t = words.value;
  return (
    <Dialog title={t.settings} onClose={onClose}>
      <Choice<Language>
        label={t.language}
        value={language.value}
        options={[
          ["en", "English"],
          ["fr", "Français"],
        ]}
        onChange={(chosen) => {
          language.value = chosen;
        }}
      />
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
      <table class="table">
        <caption class="label">{t.keys}</caption>
        <tbody>
          {t.shortcuts.map(([keys, effect]) => (
            <tr key={keys}>
              <td>
                <kbd>{keys}</kbd>
              </td>
              <td>{effect}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="fine">
        {t.privacy}{" "}
        <a href="licences.txt" target="_blank" rel="noopener">
          {t.licences}
        </a>
      </p>
    </Dialog>
  );
}
