import { messages } from "../ui/messages";

export const words = messages(
  {
    question: "Ask for odds",
    hint: 'Type some dice, such as `3d6`, or one of your actions. A line such as `chart "Title": roll 3d6` in your rules is drawn here.',
  },
  {
    question: "Calculer des chances",
    hint: 'Tapez des dés, comme `3d6`, ou l’une de vos actions. Une ligne comme `chart "Titre": roll 3d6` dans vos règles se dessine ici.',
  },
);
