"""Follows docs/getting-started.md in a new folder, as a reader would."""

import os
import re
import sys
import zipfile
from pathlib import Path

from tests.slow.installed.helpers import CONSTRAINTS, TOOLS
from tests.support import ROOT, run, write_files


def steps():
    page = (ROOT / "docs/getting-started.md").read_text()
    return re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S)


class Shell:
    """Keeps its folder and its `PATH` from one command to the next."""

    def __init__(self, home):
        self.folder, self.state = home, home / "state"
        # The reader has Python, and nothing from the environment that runs the tests.
        (home / "bin").mkdir()
        (home / "bin/python3").symlink_to(Path(sys.executable).resolve())
        pins = CONSTRAINTS.read_text() if CONSTRAINTS.exists() else ""
        write_files(home, {"pins.txt": "\n".join([pins, *TOOLS])})
        self.variables = {
            "PATH": f"{home / 'bin'}{os.pathsep}{os.defpath}",
            "PYTHONPATH": "",
            "MYPYPATH": "",
            "PIP_CONSTRAINT": (home / "pins.txt").as_uri(),
            "STATE": str(self.state),
        }

    def run(self, command):
        script = f'{command} && printf "%s\\n" "$PWD" "$PATH" > "$STATE"'
        result = run("sh", "-c", script, cwd=self.folder, env=self.variables)
        folder, self.variables["PATH"] = self.state.read_text().splitlines()
        self.folder = Path(folder)
        return result


def test_the_page(repository, tmp_path):  # noqa: F811
    source = f"git+{repository.as_uri()}"
    shell, outputs = Shell(tmp_path), []
    for language, text in steps():
        if language != "console":
            name = re.match(r"(?://|#) (\S+)\n", text)[1]
            write_files(shell.folder, {name: text})
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
            result = shell.run(command.replace("PATH_OR_URL_OF_PROTOBUILDERS", source))
            said = f"{command}\n{result.stdout}{result.stderr}"
            assert result.returncode == int(": error: " in shown), said
            if shown:
                assert result.stdout == shown, said
                outputs.append(shown)
    assert outputs.count("Hello, Ada and Grace!\n") == 2

    assert shell.folder.name == "user"
    assert "protobuilders" not in shell.run("pip freeze").stdout
    (wheel,) = (tmp_path / "greeter/dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "greeter/pb/hello/v1/__init__.pyi" in names
    assert [name for name in names if "api-docs" in name or "pycache" in name] == []
    assert (tmp_path / "greeter/src/greeter/pb/api-docs/README.md").is_file()
