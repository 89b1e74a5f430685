"""mypy's time on one Envoy config, with our stubs and with mypy-protobuf's."""

from collections.abc import Iterator
from pathlib import Path

from .config_source import source
from .envoy import Configs
from .idioms import serialize
from .processes import BenchmarkError, progress, run, timed
from .report import Table, duration, figure
from .timing import check
from .workspace import BUILD, Library, Workspace, emptied

_STATES = {"cold": 1.9, "warm, nothing changed": None, "warm, config edited": None}
_MOST_MEGABYTES = 25


class _Project:
    """A folder with a config, which imports a library's generated code."""

    def __init__(
        self, workspace: Workspace, library: Library, configs: Configs
    ) -> None:
        self._folder = emptied(BUILD / "mypy" / library)
        self._file = self._folder / "config.py"
        self.code = workspace.code(library, workspace.envoy)
        # Errors inside the stubs are not the config's; an installed package's are
        # hidden in the same way.
        options = ["--strict", "--config-file=", "--follow-imports=silent"]
        self._mypy: list[str | Path] = [workspace.python, "-m", "mypy", *options]
        self._mypy += ["--cache-dir=cache", self._file.name]

        config = configs.merged([configs.longest])
        imports, expression = source(library, config, typed=True)
        self._text = f"{imports}\nconfig = {expression}\n"
        script = f"{self._text}print({serialize(library, 'config', 'Bootstrap')}.hex())"
        built = bytes.fromhex(run([workspace.python, "-c", script], cwd=self.code))
        expected = configs.meaning(config.SerializeToString())
        check(f"the config for {library}", configs.meaning(built), expected)

    def _check(self, text: str | None) -> float:
        if text:
            self._file.write_text(text, "utf-8")
        return timed(self._mypy, cwd=self._folder, MYPYPATH=self.code)

    def times(self) -> list[float]:
        """The seconds for each of `_STATES`."""
        emptied(self._folder)
        edited = self._text.replace("port_value=", "port_value=1 + ")
        return [self._check(text) for text in (self._text, None, edited)]

    def require_a_typo_to_fail(self) -> None:
        """A checker that found no stubs, and saw only `Any`, would be fast too."""
        try:
            self._check(self._text.replace("port_value=", "port_valeu="))
        except BenchmarkError as error:
            if "port_valeu" not in str(error):
                raise
        else:
            raise BenchmarkError(f"mypy missed a misspelt field in {self._file}")


def _megabytes(folder: Path, *patterns: str) -> float:
    paths = [path for pattern in patterns for path in folder.rglob(pattern)]
    return sum(path.stat().st_size for path in paths) / 1e6


def measure(workspace: Workspace) -> Iterator[Table]:
    configs = Configs(workspace)
    projects = [
        _Project(workspace, lib, configs) for lib in (Library.OURS, Library.PB2)
    ]
    rounds = workspace.rounds(5)
    progress("Timing mypy")
    runs = [[project.times() for project in projects] for _ in range(rounds)]
    for project in projects:
        project.require_a_typo_to_fail()

    table = Table(
        "Type checking",
        f"Wall time of `mypy --strict` on Envoy's `{configs.longest.name}` "
        f"({configs.lines([configs.longest])} lines) written as Python constructors; "
        f"best of {rounds}, interleaved. A cold run has no cache, even for the standard "
        "library.",
        [Library.OURS, "mypy-protobuf", "ratio", "limit"],
    )
    for state, (label, limit) in enumerate(_STATES.items()):
        ours, theirs = (min(each[side][state] for each in runs) for side in (0, 1))
        ratio = table.judge(f"mypy, {label}", ours / theirs, limit)
        table.add(label, duration(ours), duration(theirs), *ratio)
    for label, patterns, limit in [
        ("Envoy's `.pyi`", ["*.pyi"], None),
        ("Envoy's `.py` and `.pyi`", ["*.py", "*.pyi"], _MOST_MEGABYTES),
    ]:
        ours, theirs = (_megabytes(project.code, *patterns) for project in projects)
        size, most = table.judge(label, ours, limit, " MB")
        table.add(label, size, f"{figure(theirs)} MB", figure(ours / theirs), most)
    yield table
