// The list of the items that can be started, in the Explorer.

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";

interface ReadyItem {
  id: string;
  title: string;
  location: Location;
}

/** One entry of the server's answer to `plangraph/ready`. */
export interface ReadyProject {
  root: string;
  items: ReadyItem[];
  total: number;
  error?: string;
}

type Row = ReadyProject | ReadyItem;

export class ReadyList implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  #projects: ReadyProject[] = [];
  #changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  #view = vscode.window.createTreeView("plangraph.ready", { treeDataProvider: this });

  show(projects: ReadyProject[]): void {
    this.#projects = projects;
    this.#view.message = projects.length === 1 ? remark(projects[0]) : undefined;
    void vscode.commands.executeCommand("setContext", "plangraph.hasPlan", projects.length > 0);
    this.#changed.fire();
  }

  /** With one project its items stand alone, and with several each has a row above its own. */
  getChildren(row?: Row): Row[] {
    if (row) return "items" in row ? row.items : [];
    return this.#projects.length === 1 ? this.#projects[0].items : this.#projects;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    if ("items" in row) {
      const project = new vscode.TreeItem(vscode.Uri.parse(row.root), vscode.TreeItemCollapsibleState.Expanded);
      project.description = remark(row);
      return project;
    }
    const { line } = row.location.range.start;
    const item = new vscode.TreeItem(row.title);
    item.description = row.id === row.title ? undefined : row.id;
    item.tooltip = `${row.id} ${row.title}`;
    item.iconPath = new vscode.ThemeIcon("circle-large-outline");
    item.command = {
      title: "Open",
      command: "vscode.open",
      arguments: [vscode.Uri.parse(row.location.uri), { selection: new vscode.Range(line, 0, line, 0) }],
    };
    return item;
  }

  dispose(): void {
    this.#view.dispose();
    this.#changed.dispose();
  }
}

function remark({ items, total, error }: ReadyProject): string | undefined {
  if (error) return `The plan cannot be read: ${error}`;
  if (total === 0) return "Nothing can be started now.";
  return total > items.length ? `${items.length} of ${total}` : undefined;
}
