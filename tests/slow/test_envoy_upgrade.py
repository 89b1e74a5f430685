"""`upgrade` on Envoy's configs, with the real Envoy as the judge."""

import re
import sys
from pathlib import Path

import pytest
import yaml

from tests.slow.envoy_server import validate
from tests.support import run

OLD = Path(__file__).with_name("old_envoy.yaml").read_text()
ROUTER = "type.googleapis.com/envoy.extensions.filters.http.router.v3.Router"
# Envoy refuses a router without a type, and would stop before some of its warnings.
WITH_ROUTER = OLD.replace(
    "# 27", f"# 27\n            typed_config: {{'@type': {ROUTER}}}"
)


@pytest.fixture
def config(envoy_package, tmp_path):
    """Runs a command on one file, and gives the result and the file's new text."""

    def config(command, text, name="envoy.yaml"):
        (tmp_path / name).write_text(text)
        arguments = (
            command,
            tmp_path / name,
            "--type=envoy.config.bootstrap.v3.Bootstrap",
        )
        result = run(
            sys.executable,
            "-m",
            "generator.config",
            *arguments,
            cwd=envoy_package.parent,
        )
        return result, (tmp_path / name).read_text()

    return config


def deprecated_by_envoy(text):
    accepted, log = validate(yaml.safe_load(text))
    assert accepted, log
    return set(re.findall(r"deprecated option '([\w.]+)'", log))


def test_envoy_warns_before_and_not_after(config):
    reported = config("check", WITH_ROUTER)[0].stderr
    names = deprecated_by_envoy(WITH_ROUTER)
    assert len(names) > 25 and all(
        f"{name} is deprecated" in reported for name in names
    )

    assert not validate(yaml.safe_load(OLD)).accepted
    result, new = config("upgrade", OLD)
    assert result.returncode == 0, result.stderr
    assert deprecated_by_envoy(new) == set()
    assert "deprecated" not in config("check", new)[0].stderr
    assert sorted(re.findall(r"# .*", new)) == sorted(re.findall(r"# .*", OLD))
    for moved in (
        'path: "/dev/null"  # 2',
        'exact: "on"  # 16',
        "# 10\n                my.cors:",
        "allowed_headers:  # 25",
        "http2_protocol_options: {}  # 29",
        "idle_timeout: 1.5s",
    ):
        assert moved in new
    assert config("upgrade", new)[0].stdout == "1 file up to date.\n"


def test_every_format_gives_the_same_config(config, tmp_path, envoy_package):
    def command(*arguments):
        flag = "--type=envoy.config.bootstrap.v3.Bootstrap"
        result = run(
            sys.executable,
            "-m",
            "generator.config",
            *arguments,
            flag,
            cwd=envoy_package.parent,
        )
        assert result.returncode == 0, result.stdout + result.stderr

    files = [tmp_path / f"a.{suffix}" for suffix in ("yaml", "json", "txtpb")]
    files[0].write_text(OLD)
    for file in files[1:]:
        command("convert", files[0], "-o", file)
    comments = sorted(re.findall(r"# \d+", files[2].read_text()))
    command("upgrade", tmp_path)
    for file in files[1:]:
        command("diff", files[0], file)
    assert (
        len(comments) == 40
        and sorted(re.findall(r"# \d+", files[2].read_text())) == comments
    )


HTTP_OPTIONS = "envoy.extensions.upstreams.http.v3.HttpProtocolOptions"
CORS = "type.googleapis.com/envoy.extensions.filters.http.cors.v3.CorsPolicy"


@pytest.mark.parametrize(
    ("after", "line"),
    [
        ("  - name: plain\n    http", f"typed_extension_protocol_options: {{{HTTP_OPTIONS}: {{'@type': x/{HTTP_OPTIONS}, auto_config: {{}}}}}}"),
        ('domains: ["*"]', f"typed_per_filter_config: {{my.cors: {{'@type': {CORS}}}}}"),
        ("trusted_ca:", "match_typed_subject_alt_names: [{san_type: DNS, matcher: {exact: b}}]"),
        ("append: false", "append_action: ADD_IF_ABSENT"),
    ],
)  # fmt: skip
def test_forms_that_conflict_leave_the_file(config, after, line):
    end = OLD.index(after) + len(after)
    start = OLD.rindex("\n", 0, end) + 1
    text = OLD[:start] + re.match(" *", OLD[start:])[0] + f"{line}\n" + OLD[start:]
    result, new = config("upgrade", text)
    assert (result.returncode, new) == (1, text) and "conflicts with" in result.stderr


@pytest.mark.parametrize(
    ("regex", "stays"), [("a{300}", True), (".[^a].[^b].[^c]", False), ("." * 12, True)]
)
def test_a_regex_keeps_the_size_limit_that_it_needs(config, regex, stays):
    text = OLD.replace("size: 50", "size: 5000").replace(
        "regex: a+", f"regex: '{regex}'"
    )
    _, new = config("upgrade", text)
    assert bool(deprecated_by_envoy(new)) == ("max_program_size" in new) == stays


def test_an_earlier_type_url_is_explained_and_mended(config):
    old = "type.googleapis.com/envoy.config.filter.http.router.v2.Router"
    text = WITH_ROUTER.replace(ROUTER, old)
    assert (
        "is the earlier name of envoy.extensions.filters.http.router.v3.Router; `upgrade`"
        in config("check", text)[0].stderr
    )
    assert deprecated_by_envoy(config("upgrade", text)[1]) == set()


def test_what_envoy_disallows_is_an_error(config):
    action = "{dynamic_metadata: {descriptor_key: a, metadata_key: {key: b, path: [{key: c}]}}}"
    line = f"\n              rate_limits: [{{actions: [{action}]}}]"
    text = WITH_ROUTER.replace('domains: ["*"]', f'domains: ["*"]{line}')
    result, _ = config("check", text)
    assert "dynamic_metadata" in validate(yaml.safe_load(text)).log.splitlines()[-1]
    assert result.returncode == 1 and "is deprecated and disallowed" in result.stderr


def test_a_removed_field_is_told_its_replacement(config):
    text = "static_resources: {clusters: [{name: a, hosts: []}]}"
    assert not validate(yaml.safe_load(text)).accepted
    said = config("check", text)[0].stderr
    assert "load_assignment replaces it; `upgrade` cannot move it" in said
