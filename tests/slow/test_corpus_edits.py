"""Envoy's own example configs are edited at random, and converted with comments."""

import re
import sys
from pathlib import Path

from tests.config.random_edits import Trial, layouts
from tests.official import Official, read_set
from tests.support import ROOT, succeed

BOOTSTRAP = "envoy.config.bootstrap.v3.Bootstrap"


def configs(corpus):
    found = sorted(Path(corpus, "envoy-configs").glob("*.yaml"))
    assert len(found) >= 12
    return found


def edit_each(corpus, folder):
    from generated.envoy.config.bootstrap.v3 import Bootstrap

    official = Official(read_set(Path(corpus, "envoy.binpb")))
    for seed, config in enumerate(configs(corpus)):
        trial = Trial(Bootstrap, Path(folder, config.name), config.read_text(), seed)
        trial.run(15)
        message = official[BOOTSTRAP].FromString(trial.message.to_bytes())
        for suffix, text in layouts(message, official.pool).values():
            trial = Trial(Bootstrap, Path(folder, f"c.{suffix}"), text, seed)
            trial.run(3)


def convert_each(corpus, folder):
    from generated.envoy.config.bootstrap.v3 import Bootstrap

    from generated.protobuilders import load
    from generator.config.cli import main

    def convert(source, target):
        arguments = ["convert", str(source), "-o", str(target), "--no-rules"]
        assert main([*arguments, "--type", "Bootstrap"]) == 0
        return target.read_text()

    for config in configs(corpus):
        trial = Trial(Bootstrap, Path(folder, config.name), config.read_text(), 0)
        (file := Path(folder, config.name)).write_text(trial.text)
        marks = sorted(re.findall("#.*<.*>", trial.text))
        source = convert(file, Path(folder, f"{config.stem.replace('-', '_')}.py"))
        exec(source, names := {})
        assert names["config"] == trial.message and marks
        assert all(mark in source for mark in marks)
        for suffix in ("txtpb", "yml"):
            text = convert(file, file := file.with_suffix(f".{suffix}"))
            assert load(Bootstrap, file) == trial.message
            assert sorted(re.findall("#.*<.*>", text)) == marks


def in_package(function, envoy_package, *arguments):
    """Another package here is also called `generated`, so it takes its own process."""
    code = f"import sys, {__name__} as m; m.{function.__name__}(*sys.argv[1:])"
    command = [sys.executable, "-c", code, *arguments]
    succeed(*command, cwd=envoy_package.parent, env={"PYTHONPATH": str(ROOT)})


def test_random_edits_are_minimal_and_keep_comments(corpus, envoy_package, tmp_path):
    in_package(edit_each, envoy_package, corpus, tmp_path)


def test_comments_travel(corpus, envoy_package, tmp_path):
    in_package(convert_each, envoy_package, corpus, tmp_path)
    mypy = [sys.executable, "-m", "mypy", "--strict", tmp_path]
    succeed(*mypy, cwd=envoy_package.parent)
