"""Envoy's own example configs go to Python and back, and mean the same."""

import re
import sys

import pytest
import yaml
from google.protobuf import json_format

from tests.official import Official, read_set
from tests.support import generate, run, succeed

BOOTSTRAP = "envoy.config.bootstrap.v3.Bootstrap"
TYPE = f"--type=generated.{BOOTSTRAP}"
CONFIG = [sys.executable, "-m", "generator.config"]


@pytest.fixture(scope="module")
def project(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("envoy")
    generate(corpus / "envoy.binpb", "--no-docs", out=folder / "generated")
    return folder


def test_yaml_to_python_to_yaml(corpus, project):
    originals = sorted((corpus / "envoy-configs").glob("*.yaml"))
    assert len(originals) >= 12
    official = Official(read_set(corpus / "envoy.binpb"))

    def meaning(text):
        """What PyYAML and the official parser make of a file, without our code."""
        # Envoy takes enum names in lower case; the official parser does not.
        text = re.sub(r"codec_type: \w+", lambda m: m[0][:12] + m[0][12:].upper(), text)
        data, pool = yaml.safe_load(text), official.pool
        message = json_format.ParseDict(
            data, official[BOOTSTRAP](), descriptor_pool=pool
        )
        return json_format.MessageToDict(message, descriptor_pool=pool)

    modules = [f"configs/{path.stem}.py" for path in originals]
    for original, module in zip(originals, modules, strict=True):
        succeed(*CONFIG, "convert", original, "-o", module, TYPE, cwd=project)
    succeed(sys.executable, "-m", "mypy", "--strict", *modules, cwd=project)
    succeed(sys.executable, "-m", "black", "--check", *modules, cwd=project)
    succeed(*CONFIG, "check", *modules, cwd=project)
    for original, module in zip(originals, modules, strict=True):
        again = project / original.name
        succeed(*CONFIG, "convert", module, "-o", again, cwd=project)
        assert meaning(again.read_text()) == meaning(original.read_text()), module
        assert succeed(*CONFIG, "diff", original, again, cwd=project) == ""
        assert "type_url" not in (project / module).read_text()


def test_typos_deep_inside_any(corpus, project):
    text = (corpus / "envoy-configs" / "lua.yaml").read_text()
    typos = {
        "stat_prefix": "stat_prefx",
        "inline_string": "inline_strng",
        "v3.Router": "v2.Router",
        "STRICT_DNS": "STRICT_DSN",
    }
    for right, wrong in typos.items():
        text = text.replace(right, wrong, 1)
    (project / "typos.yaml").write_text(text)
    result = run(*CONFIG, "check", "typos.yaml", TYPE, cwd=project)
    assert result.returncode == 1
    lines = result.stderr.splitlines()
    for line, (right, wrong) in zip(lines, typos.items(), strict=True):
        number = text[: text.index(wrong)].count("\n") + 1
        assert line.startswith(f"typos.yaml:{number}:") and line.endswith(f"{right}'?")


def test_a_new_filter_is_one_change(corpus, project):
    original = corpus / "envoy-configs" / "lua.yaml"
    data = yaml.safe_load(original.read_text())
    (chain,) = data["static_resources"]["listeners"][0]["filter_chains"]
    filters = chain["filters"][0]["typed_config"]["http_filters"]
    filters[1]["disabled"] = True
    filters.insert(1, {"name": "new"})
    (project / "edited.yaml").write_text(yaml.safe_dump(data))
    result = run(*CONFIG, "diff", original, "edited.yaml", TYPE, cwd=project)
    assert [
        line.partition("typed_config.")[2] for line in result.stdout.splitlines()
    ] == [
        'http_filters[1]: (none) -> { name: "new" }',
        "http_filters[2].disabled: false -> true",
    ]
