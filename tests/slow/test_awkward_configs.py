"""Every message of the test schemas survives each format, and its source type-checks."""

import shutil
import sys
from importlib import import_module

from generator.config.runtime import runtime_in
from tests.config.random_messages import random_message
from tests.official import Official, compile_schema, our_wire, wire
from tests.support import SCHEMAS, generate, succeed, write_files

# Names that a converted module needs for itself, and deprecations of every kind.
CLASHES = """
syntax = "proto2";
package clash;
import "google/protobuf/duration.proto";
import "google/protobuf/timestamp.proto";
message config { optional double x = 1; extensions 10 to 20; }
message timedelta { optional google.protobuf.Duration d = 1; }
message UTC { optional google.protobuf.Timestamp t = 1; }
message warnings { optional int32 old = 1 [deprecated = true]; }
message set_extension {}
enum Gone { option deprecated = true; GONE = 1; }
message All {
  message Old { option deprecated = true; enum Kind { A = 1; } optional Kind k = 1; }
  optional config a = 1;
  optional timedelta b = 2;
  optional UTC c = 3;
  optional warnings d = 4;
  optional set_extension e = 5;
  optional Old f = 6;
  repeated Gone g = 7;
}
extend config { optional All from = 10; optional int32 float = 11 [deprecated = true]; }
"""


def test_every_message(tmp_path, monkeypatch):
    protos = write_files(tmp_path / "protos", {"clash.proto": CLASHES})
    for folder in [
        *(SCHEMAS / "awkward").iterdir(),
        SCHEMAS / "job",
        SCHEMAS / "kinds",
    ]:
        shutil.copytree(folder, protos, dirs_exist_ok=True)
    (tmp_path / "outer").mkdir()
    generate(protos, "--no-docs", out=tmp_path / "outer" / "pb")
    monkeypatch.syspath_prepend(tmp_path)
    support = import_module("outer.pb.protobuilders")
    class_named = runtime_in("outer.pb").class_named
    official = Official(compile_schema(protos))
    types = [m for file in official.files for m in file.message_types_by_name.values()]
    for descriptor in types:
        types += [m for m in descriptor.nested_types if not m.GetOptions().map_entry]
    names = [m.full_name for m in types if m.file.package != "google.protobuf"]
    payloads = [official[name] for name in names]
    assert len(names) > 100

    modules = {}
    for name in names:
        cls = class_named(name)
        for seed in range(8 if name.startswith(("kinds", "clash")) else 2):
            message = cls.from_bytes(
                wire(random_message(official[name], seed, payloads))
            )
            for suffix in ("pbtxt", "json", "yaml"):
                path = tmp_path / f"c.{suffix}"
                support.save(message, path)
                assert our_wire(support.load(cls, path)) == our_wire(message), name
            source = modules[f"configs/c{len(modules)}.py"] = support.to_source(message)
            exec(source, namespace := {})
            assert our_wire(namespace["config"]) == our_wire(message), source
    write_files(tmp_path, modules)
    succeed(sys.executable, "-m", "black", "-q", "configs", cwd=tmp_path)
    # Together first: `check` would look for a faulty file one run at a time.
    succeed(sys.executable, "-m", "mypy", "--strict", "configs", cwd=tmp_path)
    flags = ["--strict", "--enable-error-code=deprecated"]
    succeed(sys.executable, "-m", "mypy", *flags, "configs", cwd=tmp_path)
    succeed(sys.executable, "-m", "generator.config", "check", *modules, cwd=tmp_path)
