"""Virtual environments and git repositories outside the checkout."""

import os
import sys

from tests.support import ROOT, run, succeed

TOOLS = [
    "buf-bin==1.75.0",
    "googleapis-common-protos==1.76.0",
    "onnx==1.24.0",
    "pre-commit==4.7.0",
]
LAYOUTS = ROOT / "tests" / "layouts"
CONSTRAINTS = ROOT / "constraints.txt"
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]


class Environment:
    """A new virtual environment, active for the commands that run in it."""

    def __init__(self, folder, *requirements):
        succeed(sys.executable, "-m", "venv", folder)
        self.variables = {
            "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": "",
            "PIP_CONSTRAINT": CONSTRAINTS.as_uri() if CONSTRAINTS.exists() else "",
            "BUF_CACHE_DIR": str(folder / "buf"),
            "PRE_COMMIT_HOME": str(folder / "pre-commit"),
        }
        self.succeed("pip", "install", *requirements, cwd=folder)

    def run(self, *command, cwd):
        return run(*command, cwd=cwd, env=self.variables)

    def succeed(self, *command, cwd):
        return succeed(*command, cwd=cwd, env=self.variables)


def commit(folder):
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        succeed(*GIT, *command, cwd=folder)
    return folder
