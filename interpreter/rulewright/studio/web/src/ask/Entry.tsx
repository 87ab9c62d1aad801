import { useId } from "preact/hooks";
import { Field } from "../ui/controls";
import { type Part, part, setPart } from "./question";

interface Props {
  name: Part;
  label: string;
  placeholder?: string;
  offered?: string[];
}

/** A box for one part of the question. */
export function Entry({ name, label, placeholder, offered }: Props) {
  const list = useId();
  return (
    <>
      <Field label={label}>
        <input
          class="input code"
          value={part(name)}
          placeholder={placeholder}
          list={list}
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          onInput={(event) => setPart(name, event.currentTarget.value)}
        />
      </Field>
      <datalist id={list}>
        {offered?.map((text) => (
          <option key={text} value={text} />
        ))}
      </datalist>
    </>
  );
}
