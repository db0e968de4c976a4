// Starts `reqmatrix lsp`, which does everything else.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = () => {
  const command = workspace.getConfiguration("reqmatrix").get("path", "reqmatrix");
  // A file of any language may have an annotation.
  client = new LanguageClient("reqmatrix", { command, args: ["lsp"] }, { documentSelector: [{ scheme: "file" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
