"""The installed command and plugin, against the real buf."""

import re
import shutil

import pytest

from tests.cli.helpers import MANIFEST, SHOP, proto3
from tests.cli.repositories import WORKING
from tests.slow.installed.helpers import LAYOUTS
from tests.support import ROOT, read_tree, write_files


@pytest.mark.parametrize(
    "name",
    [
        "the same, with its config as the input",
        "v2 modules that share a path",
        "buf-v1-workspace",
        "buf-v2-modules",
    ],
)
def test_a_buf_config_means_what_it_does_to_buf(installed, tmp_path, name):
    if name in WORKING:
        write_files(tmp_path, WORKING[name][0])
    else:
        shutil.copytree(LAYOUTS / name, tmp_path, dirs_exist_ok=True)
    installed.succeed("buf", "build", "-o", "image.binpb", cwd=tmp_path)
    installed.succeed("protobuilders", "image.binpb", cwd=tmp_path)
    (config,) = tmp_path.glob("buf.*")
    installed.succeed("protobuilders", config, "--check", cwd=tmp_path)


def buf_project(folder, files, *settings):
    plugin = ", ".join(["local: protoc-gen-builders", "out: generated", *settings])
    write_files(folder / "protos", files)
    return write_files(
        folder,
        {
            "buf.yaml": "version: v2\nmodules: [{path: protos}]",
            "buf.gen.yaml": f"version: v2\nplugins: [{{{plugin}}}]",
        },
    )


ONE_FOLDER = {
    "p/a.proto": proto3(
        'import "google/protobuf/timestamp.proto";\n'
        "// About A.\nmessage A { optional google.protobuf.Timestamp at = 1; }"
    ),
    "p/b.proto": 'edition = "2023"; package p; message B { int32 x = 1; }',
    "p/c.proto": 'edition = "2024"; package p; message C { int32 x = 1; }',
    "p/d.proto": 'syntax = "proto2"; package p; message D { required int32 x = 1; }',
}
OPTIONS = {
    "p/rule.proto": """syntax = "proto2"; package p;
        import "google/protobuf/any.proto";
        import "google/protobuf/descriptor.proto";
        message Rule {
          optional float low = 1 [default = 0.1];
          optional double high = 2 [default = 1e10];
          map<string, int32> weights = 3;
          optional string hint = 4 [retention = RETENTION_SOURCE];
          optional google.protobuf.Any more = 5;
          extensions 100;
        }
        extend Rule { optional int32 extra = 100; }
        extend google.protobuf.FieldOptions {
          optional Rule rule = 5002;
          optional string remark = 5001 [retention = RETENTION_SOURCE];
        }""",
    "p/user.proto": proto3("""import "p/rule.proto";
        message User {
          int32 a = 1 [(rule).high = 2, (rule).low = 1, (remark) = "", deprecated = true];
          int32 b = 2 [(rule) = {
            [p.extra]: 1, hint: "h", weights: [{key: "z"}, {key: "a"}]
            more { [type.googleapis.com/p.Rule] { high: 2, low: 1 } }
          }];
        }"""),
}
UNRELATED = {f"{name}/m.proto": proto3("message M {}", name) for name in "ab"}


@pytest.mark.parametrize(
    "files, settings",
    [({**SHOP, **ONE_FOLDER}, ["strategy: all"]), (ONE_FOLDER, []), (OPTIONS, [])],
    ids=["all", "one folder", "custom options"],
)
def test_buf_equals_the_command_line(installed, tmp_path, files, settings):
    buf_project(tmp_path, files, *settings)
    result = installed.run("buf", "generate", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    by_buf = read_tree(tmp_path / "generated")
    installed.succeed("protobuilders", "protos", "--check", cwd=tmp_path)
    installed.succeed("protobuilders", "protos", "--out", "expected", cwd=tmp_path)
    expected = read_tree(tmp_path / "expected")
    assert by_buf == {**expected, MANIFEST: by_buf[MANIFEST]}
    installed.succeed("buf", "build", "-o", "image.binpb", cwd=tmp_path)
    for inputs in (["image.binpb"], ["image.binpb", "protos"]):
        installed.succeed("protobuilders", *inputs, cwd=tmp_path)
        assert read_tree(tmp_path / "generated") == expected


@pytest.mark.parametrize(
    "files, settings",
    [
        (SHOP, []),
        (UNRELATED, []),
        ({**SHOP, **ONE_FOLDER}, ["include_imports: true", "include_wkt: true"]),
    ],
    ids=["related", "unrelated", "with imports"],
)
def test_buf_once_per_folder_says_what_to_set(installed, tmp_path, files, settings):
    result = installed.run(
        "buf", "generate", cwd=buf_project(tmp_path, files, *settings)
    )
    page = (ROOT / "docs/protoc-and-buf.md").read_text()
    (message,) = re.findall(r"```text\n(.*)\n```", page)
    assert result.returncode != 0
    assert "set `strategy: all`" in message
    assert message in result.stderr.splitlines()[-1]
    assert not (tmp_path / "generated").exists()


def test_buf_with_several_inputs_gives_a_warning(installed, tmp_path):
    buf_project(tmp_path, UNRELATED, "strategy: all")
    with (tmp_path / "buf.gen.yaml").open("a") as settings:
        settings.write("\ninputs:\n")
        settings.writelines(f"- proto_file: protos/{name}\n" for name in UNRELATED)
    assert (
        "has several `inputs`" in installed.run("buf", "generate", cwd=tmp_path).stderr
    )
