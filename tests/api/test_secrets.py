"""The value of a redacted field is shown only where it is asked for."""

import pytest
from kinds_pb import protobuilders as pb
from kinds_pb.google.protobuf import Value
from kinds_pb.kinds import Bank, Drawer, Locker, Safe, Tree, Vault, WellKnown

SAFE = Safe(owner="me", code="hunter2", plan=Tree(label="hunter2"), pins={"hunter2": 1})
OTHER = Safe(owner="me", code="hunter3", plan=Tree(label="hunter3"))


def test_repr():
    assert (
        repr(SAFE)
        == "Safe(owner='me', code=<redacted>, plan=<redacted>, pins=<redacted>)"
    )
    for holder in (Vault(safes=[SAFE]), WellKnown(any=SAFE), SAFE.to_builder()):
        assert "hunter" not in repr(holder) and "<redacted>" in repr(holder)


@pytest.mark.parametrize(
    "old, new",
    [
        (SAFE, OTHER),
        (Safe(), OTHER),
        (Vault(), Vault(safes=[SAFE])),
        (WellKnown(any=Tree()), WellKnown(any=Vault(safes=[SAFE]))),
    ],
)
def test_changes(old, new):
    texts = [show(change) for change in pb.diff(old, new) for show in (str, repr)]
    assert "<redacted>" in "".join(texts) and "hunter" not in "".join(texts)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Safe(code=b"hunter2"),
        lambda: Safe(code="hunter2\ud800"),
        lambda: Safe(pins={"hunter2": "hunter2"}),
        lambda: Safe(pins={b"hunter2": 1}),
        lambda: Safe(plan="hunter2"),
        lambda: Safe(owner=SAFE),
        lambda: pb.set_path(Safe.Builder(), "plan.count", "hunter2"),
        lambda: pb.override(SAFE, ["plan.count=hunter2"]),
    ],
)
def test_errors(mistake):
    with pytest.raises((TypeError, ValueError), match="<redacted>") as error:
        mistake()
    assert "hunter" not in str(error.value)


def test_what_is_asked_for_is_kept():
    change = pb.diff(SAFE, OTHER)[0]
    assert (change.old, change.new) == ("hunter2", "hunter3")
    assert str(change) == "code: <redacted> -> <redacted>"
    for text in (SAFE.to_text(), SAFE.to_json(), pb.to_source(SAFE)):
        assert text.count("hunter2") == 3


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Vault(safes=[{"code": "hunter2"}]),
        lambda: pb.override(SAFE, "code=hunter2"),
        lambda: pb.override(SAFE, [("code", "hunter2")]),
        lambda: pb.override(SAFE, ["pins[a]=hunter2"]),
    ],
)
def test_errors_about_what_may_hold_a_secret(mistake):
    with pytest.raises((TypeError, ValueError)) as error:
        mistake()
    assert "hunter" not in str(error.value)


DRAWER = Drawer(name="hunter2", counts={"hunter2": 1})
BANK = Bank(drawers=[DRAWER], by_pin={7771: DRAWER}, data={"hunter2": {"hunter2": 1}})


def test_a_change_holds_the_keys_that_it_does_not_print():
    drawer = DRAWER.replace(counts={"hunter2": 2})
    new = Bank(
        drawers=[drawer],
        by_pin={7771: drawer},
        data={"hunter2": {"hunter2": 2}},
        lobby={"a": Drawer()},
    )
    changes = pb.diff(BANK, new)
    assert [str(change) for change in changes] == [
        "drawers[0].counts[<redacted>]: <redacted> -> <redacted>",
        "by_pin[<redacted>].counts[<redacted>]: <redacted> -> <redacted>",
        "data[<redacted>][<redacted>]: <redacted> -> <redacted>",
        'lobby["a"]: (none) -> {}',
    ]
    assert "hunter" not in repr(changes) and "7771" not in repr(changes)
    assert all(pb.get_path(new, change.path) == change.new for change in changes)
    assert pb.find_all(BANK, Drawer)[1] == ("by_pin[7771]", DRAWER)


@pytest.mark.parametrize(
    "name, text",
    [
        ("c.yaml", "by_pin: {7771: {counts: {hunter2: x}}}"),
        ("c.yaml", "data: {hunter2: [.inf]}"),
        ("c.yaml", "drawers: [{name: !hunter2 and more}]"),
        ("c.yaml", "drawers: [{name: !hunter2!and more}]"),
        ("c.json", '{"data": {"hunter2": 1, "hunter2": 2}}'),
        ("c.txtpb", "by_pin { key: 7771 value { counts { key: 'hunter2' value: x }}}"),
        ("c.txtpb", "data { fields { key: hunter2 } }"),
        ("c.txtpb", "data { fields: 'hunter2' }"),
    ],
)
def test_a_files_errors(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text)
    with pytest.raises(pb.DecodeError, match=f"^{name}:1:") as error:
        pb.load(Bank, name)
    assert "hunter" not in str(error.value) and "7771" not in str(error.value)


def test_an_error_keeps_the_rest_of_its_path():
    with pytest.raises(ValueError) as error:
        pb.override(BANK, ['drawers[-1].counts["hunter2"]=x'])
    assert str(error.value) == (
        "drawers[-1].counts[<redacted>]: expected an integer, got <redacted>"
    )


@pytest.mark.parametrize(
    "message, given, shown",
    [
        (BANK, "by_pin[7771].name", "by_pin"),
        (BANK, 'drawers[-1].counts["hunter2"]', "drawers[-1].counts"),
        (BANK, 'drawers[name="hunter2"].note', "drawers"),
        (BANK, 'data["hunter2"]["absent"]', "data"),
        (BANK, 'lobby["absent"].name', 'lobby["absent"].name'),
        (Vault(safes=[SAFE]), 'safes[code="hunter2"].owner', "safes"),
        (Vault(safes=[SAFE]), 'safes[owner="me"].pins["a"]', 'safes[owner="me"].pins'),
    ],
)
def test_a_violations_path_stops_before_a_secret(message, given, shown):
    rule = pb.policy(type(message))(lambda _: [pb.Violation(given, "is bad")])
    assert [v.path for v in pb.violations(message, policies=[rule])] == [shown]


def test_a_failing_policy_is_placed_without_secrets():
    rule = pb.policy(Drawer)(lambda drawer: 1 / 0)
    with pytest.raises(ZeroDivisionError) as error:
        pb.validate(Bank(by_pin=BANK.by_pin), policies=[rule])
    assert error.value.__notes__ == ["in the policy <lambda>, on by_pin[<redacted>]"]


def test_a_tag_in_an_any(tmp_path):
    file = tmp_path / "c.yaml"
    file.write_text("any: {'@type': a/kinds.Safe, code: !hunter2 and more}")
    with pytest.raises(pb.DecodeError, match="unsupported YAML tag; put text"):
        pb.load(WellKnown, file)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: pb.get_path(BANK, 'drawers[name="x"]'),
        lambda: pb.get_path(BANK, 'drawers[0].counts["x"]'),
        lambda: pb.get_path(BANK, 'data["hunter"]'),
        lambda: pb.get_path(BANK, 'drawers[name="hunter2"].nothing'),
        lambda: pb.get_path(BANK, 'drawers["hunter2"]'),
        lambda: pb.get_path(BANK, "drawers[0].counts.hunter2"),
        lambda: pb.get_path(BANK, "data.hunter2"),
        lambda: pb.get_path(Bank(data={"a": [{"hunter2": 1}]}), 'data["a"][b=1]'),
        lambda: pb.get_path(BANK, 'by_pin["hunter2"]'),
        lambda: pb.get_path(Vault(), 'safes[code="hunter2"]'),
        lambda: pb.set_path(BANK.to_builder(), 'drawers[0].counts["hunter2"]', "x"),
        lambda: pb.set_path(BANK.to_builder(), "by_pin[7771].counts", {"hunter2": "x"}),
        lambda: Bank(data={"hunter2": {"hunter2": object()}}),
        lambda: pb.override(BANK, ['by_pin[7771].counts["hunter2"]=x']),
        lambda: pb.override(BANK, ["by_pin[7771].name+=x"]),
        lambda: pb.override(BANK, ['data["hunter2"]+=x']),
        lambda: Bank.from_json('{"by_pin": {"7771": {"counts": {"hunter2": "x"}}}}'),
        lambda: pb.edit_all(BANK, Drawer, lambda drawer: drawer.name),
        lambda: pb.override(BANK, ["data={hunter2: .inf}"]),
        lambda: pb.override(BANK, ["drawers[0].counts={hunter2: x}"]),
        lambda: pb.override(BANK, ["drawers[0].counts=!hunter2 and more"]),
        lambda: pb.overlay(Bank(drawers=[DRAWER, DRAWER]), BANK),
        lambda: pb.edit_all(Bank(by_pin=BANK.by_pin), Drawer, lambda drawer: None),
        lambda: pb.save(Bank(by_pin={7771: Drawer(note=Value())}), "unwritten.json"),
    ],
)
def test_no_error_gives_away_what_a_secret_holds(mistake):
    with pytest.raises((TypeError, ValueError)) as error:
        mistake()
    assert "hunter2" not in str(error.value) and "7771" not in str(error.value)


def test_a_missing_field_under_a_secret_key():
    builder = Locker.Builder()
    builder.parts_builder("hunter2")
    with pytest.raises(pb.UninitializedError, match=r": parts\[<redacted>\]\.serial$"):
        builder.build()


def test_str_is_the_text_format_without_secrets():
    vault = Vault(safes=[SAFE, Safe(owner="you")])
    assert str(vault) == str(vault.to_builder())
    assert str(WellKnown(any_by_name={"k": vault})).splitlines() == [
        "any_by_name {",
        '  key: "k"',
        "  value {",
        "    [type.googleapis.com/kinds.Vault] {",
        "      safes {",
        '        owner: "me"',
        "        code: <redacted>",
        "        plan: <redacted>",
        "        pins: <redacted>",
        "      }",
        "      safes {",
        '        owner: "you"',
        "      }",
        "    }",
        "  }",
        "}",
    ]


def test_an_any_of_an_unknown_type_may_hold_a_secret():
    from job_pb.demo.job import Job

    job = Job(typed_config=SAFE)
    assert "hunter" not in f"{job} {job!r}" and "hunter" in job.to_text()
