export function download(name: string, content: string | Uint8Array): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([content as BlobPart], { type: "application/octet-stream" }),
  );
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Asks the visitor for files, and gives none if they change their mind. */
export function chooseFiles(suffixes: string[]): Promise<File[]> {
  return new Promise((resolve) => {
    const input = document.createElement("input");
    input.type = "file";
    input.multiple = true;
    // Phones grey out a suffix that they do not know, such as ours.
    if (!matchMedia("(pointer: coarse)").matches) input.accept = suffixes.join(",");
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}
