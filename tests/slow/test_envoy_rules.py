"""`check`, with no policy flag, agrees with the real Envoy."""

import ast
import copy
import json
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from tests.official import Official, read_set
from tests.servers import envoy_shorthand as shorthand
from tests.servers.envoy_check import BOOTSTRAP, SCHEMAS, check_files, make_certificate
from tests.slow import envoy_cases, envoy_server
from tests.support import ROOT, generate, succeed, write_files

CASES = [*shorthand.cases()]
CONFIG = sys.executable, "-m", "generator.config"


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    """A folder with a certificate, and Envoy's API as `generated`."""
    out = ROOT / "build" / "envoy-servers" / "generated"
    out.parent.mkdir(parents=True, exist_ok=True)
    generate(corpus / "envoy.binpb", SCHEMAS / "typed_struct", "--no-docs", out=out)
    folder = tmp_path_factory.mktemp("envoy")
    (folder / "generated").symlink_to(out)
    make_certificate(folder)
    return folder


@pytest.fixture(scope="module")
def save(folder):
    """Writes a text, or a config as JSON, once. Returns the file's name."""
    names = {}

    def save(config, suffix="json"):
        text = config if isinstance(config, str) else json.dumps(config)
        name = names.setdefault((text, suffix), f"{len(names)}.{suffix}")
        write_files(folder, {name: text})
        return name

    return save


def ask_envoy(folder, names):
    names = sorted({*names})
    with ThreadPoolExecutor(2) as threads:
        verdicts = threads.map(lambda name: envoy_server.validate(name, folder), names)
        return dict(zip(names, verdicts, strict=True))


def failed_rules(problems):
    return {each["rule"] for each in problems if each["severity"] == "error"}


def mutated(config, row):
    parent = config = copy.deepcopy(config)
    *steps, last = row["path"]
    for step in steps:
        parent = parent[step]
    if row["op"] == "delete":
        del parent[last]
    elif row["op"] == "duplicate":
        parent.insert(last, parent[last])
    else:
        parent[last] = row["value"]
    return config


def test_mutants(corpus, folder, save):
    files = sorted((corpus / "envoy-configs").iterdir())
    originals = {file.name: yaml.safe_load(file.read_bytes()) for file in files}
    lines = (corpus / "envoy-mutants.jsonl").read_text().splitlines()
    rows = [json.loads(line) for line in lines]
    configs = (mutated(originals[row["config"]], row) for row in rows)
    names = [save(yaml.dump(config, Dumper=yaml.CDumper), "yaml") for config in configs]
    found = check_files(folder, {*names, *map(str, files)})
    assert [file for file in files if failed_rules(found[str(file)])] == []
    results = Counter(
        (row["envoy"] == "accepts", not failed_rules(found[name]))
        for row, name in zip(rows, names, strict=True)
    )
    assert results == {(True, True): 137, (False, False): 162}


@pytest.fixture(scope="module")
def expected(save):
    """For the file of each case, its line and the rules that must fail it."""
    found = {save(c): (name, set()) for name, c in envoy_cases.ACCEPTED.items()}
    for rule, line, accepted, refused in CASES:
        found[save(accepted)] = line, set()
        found |= {save(refused): (line, {rule})} if refused else {}
    return found


def test_envoy_and_check_agree_on_each_case(folder, expected):
    verdicts, found = ask_envoy(folder, expected), check_files(folder, expected)
    for name, (line, rules) in expected.items():
        assert verdicts[name].accepted == (not rules), (line, verdicts[name].log)
        assert failed_rules(found[name]) == rules, line


def test_each_check_has_a_case():
    from generator.config.servers.envoy import SERVER

    names = {name for checks in SERVER.checks.values() for name, _ in checks}
    assert names - {case.rule for case in CASES if case.refused} == {"deprecated"}


def test_spellings(folder, save):
    texts = {save(text, "yaml"): text for text in envoy_cases.YAML_SPELLINGS}
    texts |= {save(text): text for text in envoy_cases.JSON_SPELLINGS}
    misread = {save(text, "yaml"): s for text, s in envoy_cases.MISREAD.items()}
    names = [*texts, *misread]
    verdicts, found = ask_envoy(folder, names), check_files(folder, names)
    for name, text in texts.items():
        severities = {problem["severity"] for problem in found[name]}
        assert severities == (set() if verdicts[name].accepted else {"error"}), text
    for name, severity in misread.items():
        assert verdicts[name].accepted
        assert [problem["severity"] for problem in found[name]] == [severity]


def test_deprecations_that_no_file_names(folder, save):
    texts = [text for pair in envoy_cases.DEPRECATED for text in pair]
    names = [save(shorthand.bootstrap(shorthand.parse(text))) for text in texts]
    # Envoy logs this one when it starts, and not when it validates.
    layer = {
        "name": "a",
        "static_layer": {"overload": {"global_downstream_max_connections": 9}},
    }
    runtime_key = save({"layered_runtime": {"layers": [layer]}})
    verdicts, found = ask_envoy(folder, names), check_files(
        folder, [*names, runtime_key]
    )
    for number, name in enumerate(names):
        assert verdicts[name].accepted
        assert ("deprecated" in verdicts[name].log) == (number % 2 == 0)
    for name in [*names[::2], runtime_key]:
        (problem,) = found[name]
        assert problem["severity"] == "warning" and "deprecated" in problem["message"]
    assert not any(found[name] for name in names[1::2])


def test_a_filter_without_a_config_is_told_its_type(corpus, folder, save):
    from generator.config.servers.envoy.extensions import FILTER_TYPES

    filters = [{"name": f"envoy.filters.http.{name}"} for name in FILTER_TYPES]
    name = save(shorthand.bootstrap({"filters": filters}))
    urls = [p["message"].split()[-1] for p in check_files(folder, [name])[name]]
    assert len(urls) == len(filters)
    filters = [{"name": "a", "typed_config": {"@type": url}} for url in urls]
    name = save(shorthand.bootstrap({"filters": filters}))
    assert not {"", "http_filters_fit"} & failed_rules(
        check_files(folder, [name])[name]
    )


def test_envoy_reads_what_the_commands_write(folder, save):
    """Envoy quotes the name of a missing cluster, and so shows what it has read."""
    name = save("node: {id: a}\ncluster_manager: {local_cluster_name: a}\n", "yaml")
    flags = f"--type={BOOTSTRAP}", "--allow=services_name_known_clusters"
    value = "0XFF\x85\xa0\u2028\té"
    assignments = "node.id='0XFF'", "node.cluster='y'", "header_prefix='010'"
    local = f"cluster_manager.local_cluster_name={json.dumps(value)}"
    succeed(*CONFIG, "set", name, *assignments, local, *flags, cwd=folder)
    for out in "out.yaml", "out.json", "out.pb":
        succeed(*CONFIG, "convert", name, "-o", out, *flags, cwd=folder)
    for verdict in ask_envoy(folder, [name, "out.yaml", "out.json", "out.pb"]).values():
        assert f"local cluster '{value}' must be defined" in verdict.log


# Runs `check` without mypy, and notes whether each lookup in a check has ever found a field.
_RECORDING = """
import json, sys
import generator.config.reader
from generator.config.cli import main
from generator.config.runtime import runtime_in

generator.config.reader.typecheck = lambda *args, **options: {}
runtime_in("generated")
Part, lookups = sys.modules["generated.protobuilders._commands.parts"].Part, {}

def recording(part, names, get=Part.__getitem__):
    found, caller = get(part, names), sys._getframe(1)
    key = f"{caller.f_code.co_filename}:{caller.f_lineno} {names}"
    lookups[key] = lookups.get(key) or bool(found.field)
    return found

Part.__getitem__ = recording
main(sys.argv[1:])
json.dump(lookups, open("lookups", "w"))
"""


@pytest.fixture(scope="module")
def with_old_copy(folder, expected, save):
    """The problems of all cases under a copy of the policies that were once an example."""
    shutil.copy(ROOT / "tests/servers/old_policies/envoy.py", folder / "old.py")
    layers = [{"name": "a", "static_layer": {"a": {"b": 1}}}]
    files = *expected, save({"layered_runtime": {"layers": layers}})
    flags = f"--type={BOOTSTRAP}", "--policy=old.py", "--output-format=json"
    command = sys.executable, "-c", _RECORDING, "check", *flags, *files
    return json.loads(succeed(*command, cwd=folder))


def test_an_old_copy_of_the_policies_reports_nothing_twice(
    folder, expected, with_old_copy
):
    refused = [name for name, (_, rules) in expected.items() if rules]
    found = check_files(folder, refused)
    added = [p for p in with_old_copy if p not in found.get(p["file"], [p])]
    assert added == []
    # Its faults show that it has run.
    assert any(
        p["severity"] == "error" for p in with_old_copy if p["file"] not in found
    )


def test_every_name_in_a_check_is_in_the_schema(corpus, folder, with_old_copy):
    from generator.config.servers import envoy

    lookups = json.loads((folder / "lookups").read_text())
    assert [key for key, is_found in lookups.items() if not is_found] == []
    asked = {(key.partition(":")[0], key.rpartition(" ")[2]) for key in lookups}
    for file in Path(envoy.__file__).parent.glob("*.py"):
        if file.name == "migrations.py":  # It edits plain data.
            continue
        for node in ast.walk(ast.parse(file.read_text())):
            name = isinstance(node, ast.Subscript) and getattr(node.slice, "value", 0)
            assert not isinstance(name, str) or (str(file), name) in asked, (file, name)
    pool = Official(read_set(corpus / "envoy.binpb")).pool
    for target in [*envoy.SERVER.checks, *envoy.SERVER.skipped]:
        is_field = target.rpartition(".")[2].islower()
        assert (pool.FindFieldByName if is_field else pool.FindMessageTypeByName)(
            target
        )


def test_the_checks_run_on_a_part_of_the_schema(corpus, tmp_path):
    generate(
        corpus / "envoy.binpb",
        "--only",
        BOOTSTRAP,
        "--no-docs",
        out=tmp_path / "generated",
    )
    config = shorthand.bootstrap({"clusters": [{"name": "app"}]})
    write_files(tmp_path, {"a.json": json.dumps(config)})
    manager = "envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager"
    found = check_files(tmp_path, ["a.json"], f"--allow={manager}")
    assert failed_rules(found["a.json"]) == {"cluster_names_are_unique"}


def test_every_rule_of_envoy_compiles(folder):
    code = """
from generated import protobuilders as pb
from generated.protobuilders._reflect.registry import REGISTRY, class_of
pending = [REGISTRY.find_message(name) for name in REGISTRY.messages]
for message in pending:
    pending += [m for m in message.nested_types if not m.GetOptions().map_entry]
    for violation in pb.violations(class_of(message).default_instance()):
        print(violation.rule)
"""
    rules = Counter(succeed(sys.executable, "-c", code, cwd=folder).splitlines())
    assert rules["required"] > 200 and "invalid_rule" not in rules
