"""The output folder: ours is kept current, and the user's is left alone."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from generator import pipeline
from tests.cli.helpers import (
    MANIFEST,
    SHOP,
    imported,
    listed,
    make_set,
    save_set,
    tree,
    write,
)

COIN, TILL = SHOP
OUT = Path("generated")
INIT = OUT / "__init__.py"
STALE = OUT / "shop/till/__init__.py"


@pytest.fixture(autouse=True)
def generated(here, cli):
    """`generated` holds shop.binpb; coin.binpb is the same without the till."""
    coin, _ = make_set("shop.binpb", write("protos", SHOP), TILL).file
    save_set("coin.binpb", coin)
    cli("shop.binpb")


def stamps():
    return {path: path.lstat().st_mtime_ns for path in Path().rglob("*")}


def age():
    for path in Path().rglob("*"):
        os.utime(path, (1, 1))


def edit_manifest(**files):
    content = {"version": 1, "files": {**listed(), **files}}
    (OUT / MANIFEST).write_text(json.dumps(content))


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def test_the_manifest_lists_every_file():
    files = tree()
    assert json.loads(files.pop(MANIFEST)) == {
        "version": 1,
        "files": {name: sha256(data) for name, data in files.items()},
    }


def test_unchanged_files_keep_their_timestamps(cli):
    age()
    before, old = stamps(), tree()
    assert ": 0 files written" in cli("shop.binpb").out
    assert "up to date" in cli("shop.binpb", "--check").out
    assert stamps() == before
    write("protos", {TILL: SHOP[TILL].replace("takings", "change")})
    cli("protos")
    changed = {name for name, data in tree().items() if old[name] != data}
    touched = {name for name in old if (OUT / name).stat().st_mtime > 1}
    assert {MANIFEST} < touched == changed < old.keys()


def test_a_second_run_does_only_what_changed(cli, monkeypatch):
    ran = []
    run = pipeline.Task.run
    monkeypatch.setattr(pipeline.Task, "run", lambda t: ran.append(t.key) or run(t))
    cli("shop.binpb")
    assert ran == []
    write("protos", {TILL: SHOP[TILL].replace("last_coin = 1", "last_coin = 2")})
    cli("protos")
    warm = len(ran)
    cli("protos", "--out", "cold")
    assert 0 < warm < len(ran) - warm
    assert tree() == tree("cold")


@pytest.mark.parametrize("cache", ["{", "[]", None])
def test_a_broken_cache_is_ignored(cli, cache):
    path, before = OUT / "__pycache__/protobuilders.json", tree()
    keys = json.loads(path.read_text())
    path.write_text(cache or json.dumps(dict.fromkeys(keys, {"../x": None})))
    cli("shop.binpb")
    assert tree() == before


def test_stale_files_and_their_folders_go(cli, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    with imported() as find:
        assert find("shop.till.Till")
    assert list(STALE.parent.glob("__pycache__/*.pyc"))
    assert f"{STALE}: stale" in cli("coin.binpb", "--check", expect=1).out
    cli("coin.binpb")
    cli("coin.binpb", "--out", "fresh")
    assert tree() == tree("fresh")
    assert not STALE.parent.exists()


def test_a_change_within_a_second_is_not_hidden_by_bytecode(cli, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    for number in (1, 2):
        text = SHOP[COIN].replace("= 1", f"= {number}")
        cli(write("protos", {COIN: text}))
        age()
        with imported() as find:
            assert find("shop.money.Coin").FACE_VALUE_FIELD_NUMBER == number


def test_no_docs_removes_the_reference_alone(cli):
    code = {n: d for n, d in tree().items() if n.endswith((".py", ".pyi"))}
    assert (OUT / "api-docs").is_dir()
    cli("shop.binpb", "--no-docs")
    assert not (OUT / "api-docs").exists()
    assert code.items() <= tree().items()


def test_the_users_files_stay(cli):
    mine = {"notes.txt": b"mine", "shop/till/extra.py": b"x = 1"}
    write(OUT, mine)
    cli("shop.binpb", "--check")
    cli("coin.binpb")
    assert mine.items() <= tree().items()
    assert not mine.keys() & listed().keys()


def test_an_edited_stale_file_stays_and_becomes_the_users(cli, refused):
    STALE.write_text("mine")
    assert "stale, and edited by hand" in cli("coin.binpb", "--check", expect=1).out
    assert f"{STALE}: is no longer generated" in cli("coin.binpb").err
    cli("coin.binpb", "--check")
    before = tree()
    assert f"{STALE}: was not written by protobuilders" in refused("shop.binpb")
    assert tree() == before
    assert STALE.read_text() == "mine"


def test_a_folder_of_the_users_is_refused(refused):
    write("app", {"__init__.py": "mine", "shop": "a file", "py.typed/a": "a folder"})
    before = tree("app")
    message = refused("shop.binpb", "--out", "app")
    assert "app/__init__.py: was not written by protobuilders" in message
    assert "app/shop: is in the way of a generated folder" in message
    assert "app/py.typed: is in the way of a generated file" in message
    assert tree("app") == before


def test_check_shows_edits_and_losses_and_a_run_repairs_them(cli):
    good = tree()
    INIT.write_bytes(good["__init__.py"] + b"mine = 1\n")
    STALE.unlink()
    before = stamps()
    report = cli("shop.binpb", "--check", expect=1).out
    assert stamps() == before
    assert "\n-mine = 1\n" in report
    assert f"{INIT}: edited by hand\n{STALE}: missing\n" in report
    assert f"{INIT}: was edited by hand" in cli("shop.binpb").err
    assert {k: v for k, v in tree().items() if "-edited/" not in k} == good


def test_check_creates_no_folder(cli):
    assert "missing" in cli("shop.binpb", "--check", "--out", "a/b", expect=1).out
    assert not Path("a").exists()


def test_a_crlf_checkout(cli):
    shutil.rmtree(OUT / "__pycache__")
    write(OUT, {name: data.replace(b"\n", b"\r\n") for name, data in tree().items()})
    before = tree()
    cli("shop.binpb", "--check")
    cli("shop.binpb")
    assert tree() == before
    assert cli("coin.binpb").err == ""
    assert not STALE.exists()


def test_a_lost_manifest_is_written_again(cli):
    before = tree()
    (OUT / MANIFEST).unlink()
    assert f"{MANIFEST}: missing" in cli("shop.binpb", "--check", expect=1).out
    cli("shop.binpb")
    assert tree() == before


@pytest.mark.parametrize(
    "text, cause",
    [
        ("<<<<<<< HEAD", "is corrupt"),
        ("[]", "is corrupt"),
        ('{"version": 1, "files": {"a": 5}}', "is corrupt"),
        ('{"version": 2}', "Upgrade protobuilders"),
    ],
)
def test_a_manifest_that_cannot_be_read(refused, text, cause):
    (OUT / MANIFEST).write_text(text)
    message = refused("coin.binpb")
    assert str(OUT / MANIFEST) in message and cause in message


def test_a_manifest_cannot_point_outside(refused):
    outside = write("mine", {"a.txt": "mine"}) / "a.txt"
    good = (OUT / MANIFEST).read_bytes()
    for name in ("../mine/a.txt", str(outside.absolute()), "..\\mine\\a.txt"):
        (OUT / MANIFEST).write_bytes(good)
        edit_manifest(**{name: sha256(b"mine")})
        assert "is not a path inside the folder" in refused("shop.binpb")


def test_links_inside_are_not_followed(cli, refused):
    STALE.parent.rename("moved")
    STALE.parent.symlink_to("../../moved")
    moved = tree("moved")
    assert f"{STALE.parent}: is a symbolic link" in refused("shop.binpb")
    cli("coin.binpb")
    assert tree("moved") == moved


def test_the_folder_itself_may_be_a_link(cli):
    OUT.rename("real")
    OUT.symlink_to("real")
    cli("coin.binpb")
    assert not Path("real/shop/till").exists()


def test_a_name_that_changes_only_in_case(cli):
    # Two hard links behave like one file on a file system that ignores case.
    good = tree()
    INIT.write_bytes(b"old")
    os.link(INIT, OUT / "__INIT__.py")
    files = {**listed(), "__INIT__.py": sha256(b"old")}
    del files["__init__.py"]
    (OUT / MANIFEST).write_text(json.dumps({"version": 1, "files": files}))
    cli("shop.binpb")
    assert {k: v for k, v in tree().items() if "-edited/" not in k} == good
