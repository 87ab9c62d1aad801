import { undo } from "@codemirror/commands";
import { useState } from "preact/hooks";
import { reporting } from "../shell/opening";
import { Button, Dialog, Field } from "../ui/controls";
import { chooseFiles, download } from "../ui/download";
import { Message, Notice, toast } from "../ui/feedback";
import { isFromDisk } from "../work/disk";
import { hasSuffix, isFileName, rules, SUFFIXES, TEXT_SUFFIXES, withFile } from "../work/files";
import { change } from "../work/project";
import { readFiles } from "../work/transfer";
import { format } from "./assistance";
import { editor } from "./Editor";
import { words } from "./messages";
import { chosenFile, openFile } from "./place";

export function FileTabs() {
  const t = words.value;
  const [dialog, setDialog] = useState<"add" | "file" | null>(null);
  const [{ main, files }, file, view] = [rules.value, openFile.value, editor.value];
  const close = () => setDialog(null);
  return (
    <div class="file-bar">
      <nav class="tabs" aria-label={t.files}>
        {[...new Set([main, ...[...files.keys()].sort()])].map((name) => (
          <button
            type="button"
            key={name}
            aria-current={name === file}
            onClick={() => {
              chosenFile.value = name;
            }}
          >
            {name}
          </button>
        ))}
      </nav>
      <Button small look="quiet" icon="add" label={t.addFile} onClick={() => setDialog("add")} />
      <span class="grow" />
      <Button small look="quiet" icon="undo" label={t.undo} onClick={() => view && undo(view)} />
      <Button
        small
        look="quiet"
        icon="tidy"
        label={t.tidy}
        disabled={!file.endsWith(".rules")}
        onClick={() => view && format(view, file)}
      />
      <Button small look="quiet" icon="more" label={t.thisFile} onClick={() => setDialog("file")} />
      {dialog === "add" && <AddFile onClose={close} />}
      {dialog === "file" && <ThisFile file={file} onClose={close} />}
    </div>
  );
}

interface NameProps {
  initial: string;
  action: string;
  suffixes: string[];
  onName(name: string): void;
}

function NameForm({ initial, action, suffixes, onName }: NameProps) {
  const t = words.value;
  const [fault, setFault] = useState("");
  const submit = (form: HTMLFormElement) => {
    const typed = String(new FormData(form).get("name")).trim().normalize();
    const name = typed.includes(".") ? typed : typed + suffixes[0];
    const taken = [...rules.value.files.keys()].map((each) => each.toLowerCase());
    if (!isFileName(name) || !hasSuffix(name, suffixes)) setFault(t.badName(suffixes.join(" ")));
    else if (taken.includes(name.toLowerCase())) setFault(t.nameTaken);
    else onName(name);
  };
  return (
    <form
      class="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      <div class="row name-row">
        <Field label={t.fileName}>
          <input
            class="input code"
            name="name"
            defaultValue={initial}
            required
            autofocus
            autocapitalize="off"
          />
        </Field>
        <Button look="primary" type="submit">
          {action}
        </Button>
      </div>
      {fault && (
        <Notice tone="error" urgent>
          {fault}
        </Notice>
      )}
    </form>
  );
}

function AddFile({ onClose }: { onClose(): void }) {
  const t = words.value;
  const create = (name: string) => {
    change(withFile(rules.value, name, ""));
    chosenFile.value = name;
    onClose();
  };
  const upload = async () => {
    const added = await readFiles(await chooseFiles(SUFFIXES));
    const { main, files } = rules.value;
    if (!added.size) return;
    const replaced = [...added.keys()].filter((name) => files.has(name));
    change({ main, files: new Map([...files, ...added]) }, "replaced");
    if (replaced.length) toast(t.replaced(replaced.join(", ")));
    chosenFile.value = [...added.keys()][0] ?? main;
  };
  return (
    <Dialog title={t.addFile} onClose={onClose}>
      <p class="muted">
        <Message text={t.aboutFiles} />
      </p>
      <NameForm initial="" action={t.create} suffixes={TEXT_SUFFIXES} onName={create} />
      <div>
        <Button icon="upload" onClick={() => reporting(upload).then(onClose)}>
          {t.upload}
        </Button>
      </div>
    </Dialog>
  );
}

function ThisFile({ file, onClose }: { file: string; onClose(): void }) {
  const t = words.value;
  const { main, files } = rules.value;
  const content = files.get(file) ?? "";
  const rename = (name: string) => {
    const next = withFile(withFile(rules.value, file, undefined), name, content);
    change({ ...next, main: file === main ? name : main }, "replaced");
    chosenFile.value = name;
    onClose();
  };
  const remove = () => {
    change(withFile(rules.value, file, undefined), "replaced");
    toast(isFromDisk.value ? t.removedHere(file) : t.removed(file));
    onClose();
  };
  const suffix = file.slice(file.lastIndexOf("."));
  return (
    <Dialog title={file} onClose={onClose}>
      {!(file === main && isFromDisk.value) && (
        <NameForm initial={file} action={t.rename} suffixes={[suffix]} onName={rename} />
      )}
      <div class="row">
        <Button icon="download" onClick={() => download(file.replace(/.*\//, ""), content)}>
          {t.downloadFile}
        </Button>
        {file !== main && (
          <Button look="danger" icon="trash" onClick={remove}>
            {t.remove}
          </Button>
        )}
      </div>
    </Dialog>
  );
}
