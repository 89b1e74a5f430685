"""`check` reports what is deprecated or removed, and `upgrade` applies migrations."""

from pathlib import Path

import pytest

from tests.repository.schemas import SCHEMA, SERVICE

OLD = """\
owner: me
mode: SLOW
modes: [FAST, slow]
old_flag: false
plugin: {"@type": type.googleapis.com/mesh.v1.OldPlugin}
"""


def test_each_kind_is_a_warning_with_the_schemas_advice(config):
    code, _, warnings = config(f"check a.yaml {SERVICE}", {**SCHEMA, "a.yaml": OLD})
    assert code == 0
    assert [line.removesuffix(" [deprecated]") for line in warnings] == [
        "a.yaml:1:1: warning: owner: mesh.v1.Service.owner is deprecated: use name instead.",
        "a.yaml:2:1: warning: mode: mesh.v1.Mode.SLOW is deprecated: Replaced by FAST.",
        "a.yaml:3:15: warning: modes[1]: mesh.v1.Mode.SLOW is deprecated: Replaced by FAST.",
        "a.yaml:4:1: warning: old_flag: mesh.v1.Service.old_flag is deprecated",
        "a.yaml:5:1: warning: plugin: mesh.v1.OldPlugin is deprecated: Use Gateway instead.",
    ]
    assert config(f"check a.yaml {SERVICE} --strict").code == 1
    names = "Service.owner", "Mode.SLOW", "Service.old_flag", "OldPlugin"
    allow = " ".join(f"--allow mesh.v1.{name}" for name in names)
    assert config(f"check a.yaml {SERVICE} --strict {allow}").code == 0
    assert config(f"check a.yaml {SERVICE} --strict --allow deprecated").code == 0


def test_set_warns_only_of_what_it_adds(config):
    files = {**SCHEMA, "a.yaml": "owner: me\n"}
    code, _, (warning,) = config(f"set a.yaml mode=SLOW owner=you {SERVICE}", files)
    assert code == 0 and "mesh.v1.Mode.SLOW is deprecated" in warning


def test_a_reserved_name_says_what_became_of_it(config):
    files = {**SCHEMA, "a.yaml": "deadline: 3", "b.txtpb": "deadline: 3"}
    lines = config(f"check a.yaml b.txtpb {SERVICE}", files).err
    advice = (
        "the schema says: Moved to Route.timeout; `upgrade --old-schema` mends it if it"
        " was renamed, and `upgrade --drop mesh.v1.Service.deadline` removes it"
    )
    assert [line.endswith(advice) for line in lines] == [True, True]


MIGRATIONS = """
from generated.mesh.v1 import Forward, Mode, Route, Service
from generated.protobuilders import migration

@migration(Service)
def owner_is_a_host(service: Service) -> Service:
    if not service.owner:
        return service
    route = Route(forward=Forward(host=service.owner))
    return service.replace(owner="", routes=[*service.routes, route])

@migration(Service)
def never_slow(service: Service) -> Service:
    return service.replace(mode=Mode.FAST) if service.mode == Mode.SLOW else service
"""
BEFORE = """\
name: top  # Stays.
plugin:
  "@type": type.googleapis.com/mesh.v1.Service
  # Who runs it.
  owner: 'me'  # Really.
  mode: SLOW  # For now.
"""
AFTER = """\
name: top  # Stays.
plugin:
  "@type": type.googleapis.com/mesh.v1.Service
  routes:
  - forward:
      # Who runs it.
      host: 'me'  # Really.
  mode: FAST  # For now.
"""


def test_typed_migrations_reach_into_an_any_and_move_comments(config):
    """The one run of mypy also covers a deprecated enum value in a Python config."""
    source = (
        "from generated.mesh.v1 import Mode, Service\nconfig = Service(mode=Mode.SLOW)"
    )
    files = {**SCHEMA, "m.py": MIGRATIONS, "a.yaml": BEFORE, "c.py": source}
    line = f"upgrade a.yaml --policy m.py {SERVICE}"
    code, out, _ = config(f"{line} --check", files)
    assert (code, out[-1]) == (1, "1 of 1 file would change.")
    assert Path("a.yaml").read_text() == BEFORE
    assert config(line).code == 0
    assert Path("a.yaml").read_text() == AFTER
    assert config(f"{line} --check") == (0, ["1 file up to date."], [])
    (warning,) = config("check c.py --schema protos").err
    assert warning.startswith(
        "c.py:2:10: warning: mode: mesh.v1.Mode.SLOW is deprecated"
    )
    Path("m.py").write_text(MIGRATIONS.replace("return service\n", "return Route()\n"))
    assert "Incompatible return value type" in config(line).err[0]


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ('s.replace(name=s.name + "!")', "a.yaml:1:1: the migration keeps changing"),
        (
            's.replace(owner="x")',
            "would fail `check` after the upgrade: mesh.v1.Service.owner",
        ),
        ("s.replace(retry_count=int(s.password))", "m.py:3:"),
        ("None", "expected the migration to return a Service, got None"),
    ],
)
def test_a_bad_migration_changes_nothing(config, monkeypatch, body, error):
    monkeypatch.setattr("generator.config.reader.typecheck", lambda *_, **__: {})
    head = "from generated.mesh.v1 import Service\nfrom generated.protobuilders import migration\n"
    text = "name: a\npassword: hunter2\n"
    files = {
        **SCHEMA,
        "m.py": f"{head}f = migration(Service)(lambda s: {body})",
        "a.yaml": text,
    }
    code, out, errors = config(f"upgrade a.yaml --policy m.py {SERVICE}", files)
    assert (code, out) == (1, ["No file was changed."])
    assert error in errors[0] and "hunter2" not in "".join(errors)
    assert Path("a.yaml").read_text() == text
