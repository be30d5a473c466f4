// The extension for VS Code. It starts `plan lsp`, which does all the work, and shows what is ready.

import { homedir, platform } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, type StaticFeature } from "vscode-languageclient/node";
import { ReadyList, type ReadyProject } from "./ready.js";

let client: LanguageClient | undefined;

/** Asks the server to say when a plan has changed. */
const planChanges: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, planChanged: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const ready = new ReadyList();
  const output = vscode.window.createOutputChannel("plangraph", { log: true });
  let restarted = Promise.resolve();
  const restart = () => (restarted = restarted.then(deactivate).then(() => start(ready, output)));
  context.subscriptions.push(
    ready,
    output,
    vscode.commands.registerCommand("plangraph.restart", restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("plangraph.path") && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that never started, or has crashed, cannot be stopped.
  await stopping?.dispose().catch(() => undefined);
}

async function start(ready: ReadyList, outputChannel: vscode.LogOutputChannel): Promise<void> {
  const command = vscode.workspace.getConfiguration("plangraph").get("path", "plan");
  // On Windows npm installs the command as a batch file, which only a shell can start.
  const shell = platform() === "win32" && !/\.exe$/i.test(command);
  const program = shell && /[^\w.-]/.test(command) ? `"${command}"` : command;
  // Started in the workspace, a relative name could mean a program that came with the repository.
  const server = { command: program, args: ["lsp"], options: { cwd: homedir(), shell } };
  const started = new LanguageClient("plangraph", "plangraph", server, {
    // Hover and definition work on an id in any file.
    documentSelector: [{ scheme: "file" }],
    outputChannel,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
  });
  client = started;
  started.registerFeature(planChanges);
  started.onNotification("plangraph/changed", async () => {
    ready.show(await started.sendRequest<ReadyProject[]>("plangraph/ready"));
  });
  try {
    await started.start();
  } catch {
    const message = `plangraph could not run "${command} lsp". Install the plan command, or say where it is.`;
    void vscode.window.showErrorMessage(message, "Open settings").then((choice) => {
      if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", "plangraph.path");
    });
  }
}
