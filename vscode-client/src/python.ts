/** What the Python extension says about the project's environment. */

import * as vscode from "vscode";

interface PythonExtension {
  environments?: {
    getActiveEnvironmentPath(): { path: string };
    onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
  };
}

function extension(): vscode.Extension<PythonExtension | undefined> | undefined {
  return vscode.extensions.getExtension("ms-python.python");
}

export function selectedInterpreter(): string | undefined {
  const python = extension();
  return python?.isActive ? python.exports?.environments?.getActiveEnvironmentPath().path : undefined;
}

/** Opening a shader does not start the Python extension, so this does. `changed` is also called once it is up. */
export async function followInterpreter(changed: () => void): Promise<vscode.Disposable | undefined> {
  const python = await extension()?.activate();
  if (python) {
    changed();
  }
  return python?.environments?.onDidChangeActiveEnvironmentPath(changed);
}
