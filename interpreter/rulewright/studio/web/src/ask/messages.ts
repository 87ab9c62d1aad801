import { messages } from "../ui/messages";

export const words = messages(
  {
    question: "Ask for odds",
    outcome: "Outcome",
    chance: "Chance",
    hint: "Type some dice, such as `3d6`, or one of your actions.",
  },
  {
    question: "Calculer des chances",
    outcome: "Résultat",
    chance: "Chance",
    hint: "Tapez des dés, comme `3d6`, ou l’une de vos actions.",
  },
);
