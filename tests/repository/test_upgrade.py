"""`upgrade --old-schema` follows numbers from an old schema to a new one."""

from pathlib import Path

import pytest

OLD = """
syntax = "proto3";
package app;
import "google/protobuf/any.proto";
message Config {
  string host_name = 1;
  Level level = 2;
  Limit limit = 3;
  string tag = 4;
  int32 gone = 5;
  int32 left = 6;
  int32 right = 7;
  google.protobuf.Any plugin = 8;
  int32 retyped = 9;
  map<string, Level> levels = 10;
}
enum Level { NONE = 0; LOW = 1; HIGH = 2; }
message Limit { int32 rate = 1; int32 burst = 2; }
message Cache { int32 size = 1; }
message Lost { bool a = 1; }
"""
NEW = """
syntax = "proto3";
package app;
import "google/protobuf/any.proto";
import "plugins.proto";
message Settings {
  string server_name = 1;
  Level level = 2;
  repeated Quota limits = 3;
  repeated string tags = 4;
  reserved 5;
  reserved "gone";
  int32 right = 6;
  int32 left = 7;
  google.protobuf.Any plugin = 8;
  string retyped = 9;
  map<string, Level> levels = 10;
}
enum Level { NONE = 0; ON = 1; }
message Quota { int32 per_second = 1; int32 burst = 2; }
message Found { bool b = 1; }
"""
PLUGINS = 'syntax = "proto3"; package plugins; message Cache { int32 bytes = 1; }'
SCHEMAS = {"old/app.proto": OLD, "new/app.proto": NEW, "new/plugins.proto": PLUGINS}
UPGRADE = "upgrade c --schema new --old-schema old --type app.Settings"

CASES = {
    "block.yaml": (
        """\
# proto-message: app.Config
host_name: 'a'  # The host.
level: LOW
limit:  # Careful.
    # Per second.
    rate: 0x10
    burst: 2
tag: a, b
levels: {x: low}
plugin: {"@type": example.com/app.Cache, size: 1_0}""",
        """\
# proto-message: app.Settings
server_name: 'a'  # The host.
level: "ON"
limits:  # Careful.
    # Per second.
  - per_second: 0x10
    burst: 2
tags:
- a, b
levels: {x: "on"}
plugin: {"@type": example.com/plugins.Cache, bytes: 1_0}""",
    ),
    "odd.yaml": (
        "\ufefflimit:\r\n rate: 1\r\ntag: |\r\n  x\r\n---\r\nlimit: &a\r\n  rate: 1\r\ntag: b # c\r\n",
        "\ufefflimits:\r\n-\r\n per_second: 1\r\ntags:\r\n- |\r\n  x\r\n---\r\n"
        "limits:\r\n- &a\r\n  per_second: 1\r\ntags: [b] # c\r\n",
    ),
    "camel.json": (
        '{"hostName": "a", "level": 1, "limit": {"rate": "5"}, "tag": null}',
        '{"serverName": "a", "level": 1, "limits": [{"perSecond": "5"}], "tags": null}',
    ),
    "text.txtpb": (
        "# proto-message: Config\nhost_name: 'a' \"b\"; limit < rate: 010 >\n"
        "levels { value: LOW }\nplugin { [x.com/app.Cache] { size: 1 } }  # Small.\n",
        "# proto-message: Settings\nserver_name: 'a' \"b\"; limits < per_second: 010 >\n"
        "levels { value: ON }\nplugin { [x.com/plugins.Cache] { bytes: 1 } }  # Small.\n",
    ),
    "swapped.yaml": ("left: 1\nright: 2\n", "right: 1\nleft: 2\n"),
    "current.yaml": ("left: 1\nserver_name: a\n",) * 2,
}


def contents():
    return {path.name: path.read_bytes().decode() for path in Path("c").iterdir()}


def test_only_the_names_change_and_only_once(config):
    before = {name: old for name, (old, _) in CASES.items()}
    files = {**SCHEMAS, **{f"c/{name}": text for name, text in before.items()}}
    code, out, _ = config(f"{UPGRADE} --check", files)
    assert (code, out[-1], contents()) == (1, "5 of 6 files would change.", before)
    assert "c/block.yaml:2:1: host_name: host_name -> server_name" in out
    code, out, (note,) = config(UPGRADE)
    assert (code, out[-1]) == (0, "Upgraded 5 of 6 files.")
    assert note.startswith("c/swapped.yaml: note: the old schema reads the result too")
    assert contents() == {name: new for name, (_, new) in CASES.items()}
    assert config(UPGRADE) == (0, ["6 files up to date."], [])


def test_a_header_alone_names_the_old_message(config):
    files = {**SCHEMAS, "c/a.txtpb": "# proto-message: app.Config\ntag: 'a'\n"}
    assert config("upgrade c --schema new --old-schema old", files).code == 0
    assert contents() == {"a.txtpb": "# proto-message: app.Settings\ntags: 'a'\n"}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("tag: a\ngone: 0", "2:1: gone: has no place in the schema, where nothing has its number, 5; --drop app.Config.gone removes it"),
        ("tag: a\nretyped: 1", "2:1: retyped: has no place in the schema, where its number is that of retyped"),
        ("level: HIGH", "1:8: level: has no place in the schema, where no value of app.Level has its number"),
        ("plugin: {'@type': a/app.Lost}", "1:19: plugin.@type: the new schema has no app.Lost"),
        ("tag: a\ntypo: 1", "2:1: typo: has no place in the schema"),
        ("tag: a\nleft: 1\nserver_name: a", "1:1: it has names of both schemas"),
    ],
)  # fmt: skip
def test_nothing_is_dropped_or_guessed(config, text, error):
    files = {**SCHEMAS, "c/a.yaml": "tag: a", "c/b.yaml": text}
    code, out, (line,) = config(UPGRADE, files)
    assert (code, out) == (1, ["No file was changed."])
    assert line.startswith(f"c/b.yaml:{error}")
    assert contents() == {"a.yaml": "tag: a", "b.yaml": text}


@pytest.mark.parametrize("name", ["app.Config.gone", "Config.gone", "gone"])
def test_drop_removes_a_field_with_its_comments(config, name):
    files = {
        **SCHEMAS,
        "c/a.yaml": "tag: a\n# Why.\ngone: 1\n",
        "c/b.txtpb": "gone: 1\n",
    }
    assert config(f"{UPGRADE} --drop {name}", files).code == 0
    assert contents() == {"a.yaml": "tags: [a]\n", "b.txtpb": ""}


def test_drop_needs_no_old_schema(config):
    files = {
        **SCHEMAS,
        "c/a.txtpb": "left: 1\ngone { x: 1 }\n",
        "c/b.json": '{"gone": 1}',
    }
    line = "upgrade c --schema new --type Settings"
    assert "--drop app.Settings.gone removes it" in config(line, files).err[0]
    assert config(f"{line} --drop app.Settings.gone").code == 0
    assert contents() == {"a.txtpb": "left: 1\n", "b.json": "{}"}
