import type { ComponentChildren, ComponentProps } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon, type IconName } from "./Icon";
import { common } from "./messages";

type ButtonProps = Omit<ComponentProps<"button">, "role" | "icon"> & {
  look?: "plain" | "primary" | "quiet" | "danger";
  icon?: IconName;
  /** Names a button that has only an icon. */
  label?: string;
  small?: boolean;
};

export function Button({ look = "plain", icon, label, small, children, ...rest }: ButtonProps) {
  const classes = ["button", look, small && "small", !children && "square", rest.class];
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      class={classes.filter(Boolean).join(" ")}
    >
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [value: T, text: string][];
  onChange(value: T): void;
  hideLabel?: boolean;
}

/** One of a few, side by side. */
export function Choice<T>({ label, value, options, onChange, hideLabel }: ChoiceProps<T>) {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend class={hideLabel ? "unseen" : "label"}>{label}</legend>
      <div>
        {options.map(([option, text]) => (
          <label key={text}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** A label above one input. */
export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span class="label">{label}</span>
      {children}
    </label>
  );
}

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The focus then goes back to where it was. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const [dialog, opener] = [element.current, document.activeElement];
    dialog?.showModal();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={element}
      class={wide ? "dialog wide" : "dialog"}
      aria-labelledby={heading}
      onCancel={(event) => event.target === element.current && onClose()}
      onMouseDown={(event) => event.target === element.current && onClose()}
    >
      <div class="dialog-head">
        <h2 id={heading}>{title}</h2>
        <Button look="quiet" icon="close" label={common.value.close} onClick={onClose} />
      </div>
      <div class="dialog-body stack">{children}</div>
    </dialog>
  );
}
