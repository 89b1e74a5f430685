"""TensorFlow's checks, and what holds for the checks of any server."""

import re
from pathlib import Path

import pytest

from tests.servers.tensorflow_cases import CPU_CASES, GPU_CASES
from tests.support import ROOT

TYPE = "--type generated.tensorflow.ConfigProto"
TWICE = 'gpu_options {visible_device_list: "1,1"}'
RULE = "visible_devices_are_distinct_numbers"
ERROR = f"gpu_options.visible_device_list: names a GPU twice [{RULE}]"
OLD = (Path(__file__).parent / "old_policies" / "tensorflow.py").read_text()


@pytest.mark.parametrize("rule, good, bad", CPU_CASES + GPU_CASES)
def test_each_check_with_and_without_an_old_copy(config, rule, good, bad):
    files = {"good.pbtxt": good, "bad.pbtxt": bad, "old.py": OLD}
    assert config(f"check good.pbtxt {TYPE} --strict", files)[0] == 0
    code, (error, _) = result = config(f"check bad.pbtxt {TYPE} --no-rules")
    assert code == 1 and error.endswith(f"[{rule}]")
    assert config(f"check bad.pbtxt {TYPE} --policy old.py") == result
    assert config(f"check bad.pbtxt {TYPE} --policy old.py --allow {rule}")[0] == 0


def test_a_teams_own_policy_may_have_the_name_of_a_check(config):
    own = OLD.replace("names a GPU twice", "ask the platform team")
    _, lines = config(
        f"check a.pbtxt {TYPE} --policy own.py", {"a.pbtxt": TWICE, "own.py": own}
    )
    assert lines[:2] == [
        f"a.pbtxt:1:14: gpu_options.visible_device_list: ask the platform team [{RULE}]",
        f"a.pbtxt:1:14: {ERROR}",
    ]


def test_build_and_set_write_nothing_that_the_server_refuses(config):
    source = """from generated.tensorflow import ConfigProto, GPUOptions
gpus = GPUOptions(visible_device_list="1,1")
configs = {"a.pbtxt": ConfigProto(gpu_options=gpus)}
"""
    code, lines = config(
        "build fleet.py --out out", {"fleet.py": source, "a.pbtxt": ""}
    )
    assert (code, lines[0]) == (1, f"fleet.py:2:8: {ERROR}")
    assignment = "gpu_options.visible_device_list=1,1"
    code, lines = config(f"set a.pbtxt {assignment} {TYPE}")
    assert code == 1 and lines[0].endswith(ERROR)
    assert not Path("out").exists() and Path("a.pbtxt").read_text() == ""


def test_allow_takes_the_checks_of_every_server_and_no_misspelt_one(config):
    settings = f'allow = ["{RULE}", "domains_are_unique", "keys_are_json_names"]'
    files = {"a.pbtxt": TWICE, "protobuilders.toml": settings}
    assert config(f"check a.pbtxt {TYPE}", files)[0] == 0
    code, lines = config(f"check a.pbtxt {TYPE} --allow domains_are_uniqe")
    assert code == 1 and "did you mean 'domains_are_unique'" in lines[0]


def test_only_the_top_level_type_has_a_server(config):
    files = {"a.pbtxt": 'visible_device_list: "1,1"'}
    assert config("check a.pbtxt --type generated.tensorflow.GPUOptions", files)[0] == 0


def test_the_manual_lists_every_check(config):
    from generator.config.servers import check_names

    rows = re.findall(
        r"(?m)^\| \w+ \| (`.*?) \|", (ROOT / "docs/servers.md").read_text()
    )
    assert sorted(re.findall(r"`(\w+)`", "".join(rows))) == sorted(check_names())
