import { messages } from "../ui/messages";

export const words = messages(
  {
    tutorial: "tutorial.md",
    manual: "Page of the manual",
    openExample: "Open in the editor",
    noTerminal:
      "You need no terminal here. Where the manual runs `check` or `test`, look under the editor. Where it runs `odds`, type the question in Ask.",
  },
  {
    tutorial: "tutoriel.md",
    manual: "Page du manuel (en anglais, sauf le tutoriel)",
    openExample: "Ouvrir dans l’éditeur",
    noTerminal:
      "Pas besoin de terminal ici. Là où le manuel lance `check` ou `test`, regardez sous l’éditeur. Là où il lance `odds`, tapez la question dans « Calculer ».",
  },
);
