// Starts `dicelang lsp` for .dice files. The colours in colours.json work without it.
const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function command() {
  const chosen = vscode.workspace.getConfiguration("dicelang").get("command");
  if (chosen) return chosen;
  const inside = process.platform === "win32" ? "Scripts/dicelang.exe" : "bin/dicelang";
  const folders = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders ?? [] : [];
  const nearby = folders.map((folder) => path.join(folder.uri.fsPath, ".venv", inside));
  return nearby.find((file) => fs.existsSync(file)) ?? "dicelang";
}

exports.activate = async () => {
  client = new LanguageClient(
    "dicelang",
    { command: command(), args: ["lsp"] },
    {
      documentSelector: [{ language: "dice" }],
      synchronize: { fileEvents: vscode.workspace.createFileSystemWatcher("**/*.dice") },
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showWarningMessage(
      "dicelang could not be started, so rulesets are not checked. " +
        "Install it with the extra `lsp`, or set `dicelang.command`.",
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
