import { messages } from "../ui/messages";

export const words = messages(
  { inTerminal: "To play this ruleset, download it and run `rulewright play` on it." },
  { inTerminal: "Pour jouer avec ces règles, téléchargez-les et lancez `rulewright play`." },
);
