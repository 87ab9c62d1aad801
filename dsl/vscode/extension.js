const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = workspace.getConfiguration("rulewright").get("path");
  client = new LanguageClient(
    "rulewright",
    "Rulewright",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "rulewright" }] },
  );
  try {
    await client.start();
  } catch {
    window.showErrorMessage(
      `Could not run "${command} lsp". Install Rulewright with its lsp extra, or set rulewright.path.`,
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
