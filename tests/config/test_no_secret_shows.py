"""Seeded property: a secret at any depth is in no printed text, however it is escaped."""

import json
import logging
import random
import shlex
import traceback
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

# The marks survive every kind of escaping, so a part of a secret is found too.
MARKS = "Zq7", "Xw3", "Vk9"
AWKWARD = [
    "'",
    '"',
    "\\",
    "é",
    "\n",
    "日本",
    "\\'",
    " #",
    ": ",
    "\U0001f511",
    "\t",
    "=",
]
FORMATS = ["yaml", "json", "txtpb"]
POLICY = """
from app.pb.demo.extras import Login
from app.pb.protobuilders import Violation, policy
import json

@policy(Login)
def quotes(login):
    secret = login.password
    forms = [login, login.to_text(), login.to_json(), secret.encode(), ascii(secret)]
    yield Violation("password", f"{forms} {secret} {json.dumps(repr(secret))} {login}")
"""


@pytest.fixture
def case(config, request):
    config("check c/none")  # It makes the package importable.
    pb = import_module("app.pb.protobuilders")
    extras, job = (import_module(f"app.pb.demo.{name}") for name in ("extras", "job"))
    rng = random.Random(request.param)
    secret, changed = (
        "".join(mark + "".join(rng.choices(AWKWARD, k=2)) for mark in MARKS)
        for _ in "ab"
    )
    depth, in_map = rng.randrange(4), rng.random() < 0.4

    def around(text):
        inner = extras.Login(user="u", password=text)
        inner = extras.Keyring(logins={text: inner}) if in_map else inner
        for _ in range(depth):
            inner = job.SubmitRequest(job=job.Job(typed_config=inner))
        return job.Job(typed_config=inner)

    holder = "typed_config" + ".job.typed_config" * depth
    key = f".logins[{json.dumps(secret)}]" * in_map
    return SimpleNamespace(
        pb=pb,
        Job=job.Job,
        rng=rng,
        secret=secret,
        message=around(secret),
        other=around(changed),
        path=f"{holder}{key}.password",
    )


def said(action, *arguments):
    try:
        action(*arguments)
    except (TypeError, ValueError) as error:
        return f"{error!r} {''.join(traceback.format_exception(error))}"
    return ""


def damaged(text, rng):
    """Mistakes beside the secret, and in the shape of what holds it."""
    yield text.replace("user", "usr")
    yield text.replace("password", "pasword").replace("logins", "login")
    yield text.replace('"u"', "[1]").replace(": u", ": [1]")
    yield text.replace("demo.extras.", "demo.extras.No")
    for _ in range(3):
        yield text[: rng.randrange(len(text) // 2, len(text))]


def assert_clean(texts):
    for text in texts:
        assert not any(mark in text for mark in MARKS), text
    assert "<redacted>" in "".join(texts)


@pytest.mark.parametrize("case", range(12), indirect=True)
def test_in_python(case, tmp_path, caplog):
    pb, message, secret = case.pb, case.message, case.secret
    logging.warning("%s %r", message, message)
    texts = [caplog.text]
    for value in (message, message.to_builder(), message.typed_config):
        texts += [str(value), repr(value), f"{value}", said(case.Job.from_json, value)]
    for old in (case.other, case.Job()):
        texts += [f"{change} {change!r}" for change in pb.diff(old, message)]
    exec(POLICY, policy := {})
    texts.append(said(lambda: pb.validate(message, policies=[policy["quotes"]])))
    for mistake in (f"{case.path}:{secret}", f"{case.path}+={secret}", secret[:3]):
        texts.append(said(pb.override, message, [mistake]))
    texts.append(said(pb.get_path, message, f"{case.path}={secret}"))
    texts.append(said(pb.set_path, message.to_builder(), case.path, secret.encode()))
    for suffix in FORMATS:
        pb.save(message, file := tmp_path / f"a.{suffix}")
        assert pb.get_path(pb.load(case.Job, file), case.path) == secret
        for text in damaged(file.read_text(), case.rng):
            file.write_text(text)
            texts += [said(pb.load, case.Job, file), said(pb.overlay, message, file)]
            read = {"json": case.Job.from_json, "txtpb": case.Job.from_text}.get(suffix)
            texts += [said(read, text)] if read else []
    assert_clean(texts)


@pytest.mark.parametrize("case", range(12, 15), indirect=True)
def test_in_commands(case, config, no_mypy, capfd):
    name = f"c/a.{FORMATS[case.rng.randrange(3)]}"
    case.pb.save(case.message, name)
    case.pb.save(case.other, "c/b.binpb")
    case.pb.save(case.Job(), "c/empty.yaml")
    Path("c/quotes.py").write_text(POLICY)
    Path("c/raises.py").write_text(POLICY.replace("forms =", "forms = int(secret),"))
    path, secret = shlex.quote(case.path), shlex.quote(case.secret)
    lines = [
        f"convert {name} -o c/old.py",
        f"convert {name} -o c/old.json",
        "convert c/empty.yaml -o c/old.py --check",
        "convert c/b.binpb -o c/old.py --check",
        "convert c/b.binpb -o c/old.json --check",
        f"diff {name} c/b.binpb",
        f"diff {name} c/empty.yaml",
        f"check {name} c/old.py --policy c/quotes.py",
        f"check {name} --policy c/raises.py",
        f"set {name} {path}:{secret}",
        f"set {name} {path}= {secret[:4].strip(chr(39))}",
        f"set {name} {path}=x{secret}",
    ]
    texts = [text for line in lines for text in config(f"{line} --type Job")[1]]
    with pytest.raises(SystemExit):
        config(f"convert {name} -o c/x.yaml --set {path} {secret}")
    assert_clean([*texts, capfd.readouterr().err])
    assert MARKS[0] in config(f"get {name} {path} --type Job")[1][0]
