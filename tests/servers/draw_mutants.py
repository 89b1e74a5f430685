"""Compares `check` with the real Envoy on random edits of valid configs.

    python -m tests.servers.draw_mutants FOLDER SEED COUNT

It needs PROTOBUILDERS_CORPUS and `openssl`. FOLDER keeps the files and Envoy's verdicts.
"""

import copy
import json
import os
import random
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from tests.official import Official, read_set
from tests.servers import envoy_shorthand
from tests.servers.envoy_check import (
    BOOTSTRAP,
    check_files,
    make_certificate,
    schema_flags,
)
from tests.slow import envoy_server

# What depends on the machine, and not on the config.
_FILES = re.compile(
    "(?i)invalid (file )?path|unable to (open|read) file|No such file|must refer to"
    "|incomplete (private key from path: |certificate from )[^ :<]"
)
_STRINGS = ["", "x", "no_such_name", "a b", "*", "(", "%", "%NO%", "/", ":path", "host"]
_STRINGS += ["localhost", "10.0.0.1", "::", "1.2.3.4.5", "a\nb", "é"]
_NUMBERS = [0, 1, 2, 7, 100, 101, 600, 65536, 2**31, 2**32 - 1]
_DURATIONS = ["0s", "-1s", "0.0001s", "0.01s", "1.5s", "7s", "86400s", "315576000000s"]
_KINDS = {"set": 8, "delete": 5, "add": 3, "duplicate": 2, "graft": 1, "swap": 1}


def bases(corpus):
    text = (Path(__file__).parent / "envoy_bases.yaml").read_text()
    own = [*map(envoy_shorthand.bootstrap, envoy_shorthand.parse_all(text))]
    files = sorted((corpus / "envoy-configs").iterdir())
    # One example loads a Lua library, and one watches a folder.
    texts = (re.sub(r'require\(".*"\)', "{}", file.read_text()) for file in files)
    texts = (text.replace("/srv/runtime/", "./") for text in texts)
    return own + [*map(yaml.safe_load, texts)]


class Mutator:
    """Makes one edit of a config, which the schema guides."""

    def __init__(self, official, configs, seed):
        self.pool, self.rng = official.pool, random.Random(seed)
        self.configs = [json.loads(json.dumps(config)) for config in configs]
        self.places = [[*self.walk(config)] for config in self.configs]
        self.seen, self.urls = {}, []
        for path, value, field, _ in (p for places in self.places for p in places):
            self.seen.setdefault(self.kind_of(path, field), []).append(value)
            self.urls += [value] * (path[-1:] == ("@type",))

    @staticmethod
    def kind_of(path, field):
        return field and (field.message_type or field), type(path[-1]) if path else None

    def walk(self, value, path=(), field=None):
        """Yields each value with its path, its field and its message type."""
        message = field.message_type if field else None
        if not path:
            message = self.pool.FindMessageTypeByName(BOOTSTRAP)
        if isinstance(value, dict) and "@type" in value:
            name = value["@type"].split("/")[-1]
            is_known = not name.endswith("TypedStruct")
            message = self.pool.FindMessageTypeByName(name) if is_known else None
        yield path, value, field, message
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.walk(item, (*path, index), field)
        elif isinstance(value, dict):
            fields = message.fields_by_name if message else {}
            for key, item in value.items():
                is_map = message and message.GetOptions().map_entry
                inner = fields.get("value" if is_map else key)
                yield from self.walk(item, (*path, key), inner)

    def draw(self):
        """A description of an edit, and its result."""
        rng = self.rng
        (kind,) = rng.choices(list(_KINDS), _KINDS.values())
        while True:
            number = rng.randrange(len(self.configs))
            path, value, field, message = rng.choice(self.places[number][1:])
            parent = config = copy.deepcopy(self.configs[number])
            for step in path[:-1]:
                parent = parent[step]
            last, shown = path[-1], ""
            if kind == "delete":
                del parent[last]
            elif kind == "duplicate" and isinstance(last, int):
                parent.insert(last, value)
            elif kind == "swap" and isinstance(last, int) and last:
                parent[last - 1], parent[last] = value, parent[last - 1]
            elif kind == "set" and not isinstance(value, dict | list):
                shown = parent[last] = self.like(value, last, field, number)
            elif kind == "graft" and field and isinstance(value, dict):
                shown = parent[last] = rng.choice(self.seen[self.kind_of(path, field)])
            elif (
                kind == "add" and isinstance(value, dict) and message and message.fields
            ):
                new = rng.choice(message.fields)
                shown = {new.name: self.new(new)}
                parent[last].update(shown)
            if config != self.configs[number]:
                return f"{kind} {'.'.join(map(str, path))} {json.dumps(shown)}", config

    def like(self, value, key, field, number):
        rng = self.rng
        if key == "@type":
            return rng.choice(self.urls)
        if field and field.enum_type:
            return rng.choice(field.enum_type.values).name
        if isinstance(value, bool):
            return not value
        if not isinstance(value, str):
            return rng.choice(_NUMBERS)
        if re.fullmatch(r"[\d.]+s", value):
            return rng.choice(_DURATIONS)
        others = [v for _, v, *_ in self.places[number] if isinstance(v, str)]
        cut = rng.randrange(len(value) or 1)
        typo = value[:cut] + value[cut + 1 :]
        return rng.choice([*rng.sample(_STRINGS, 2), rng.choice(others), typo])

    def new(self, field):
        rng, message = self.rng, field.message_type
        if (seen := self.seen.get((message or field, str))) and rng.random() < 0.7:
            return rng.choice(seen)
        if message and message.GetOptions().map_entry:
            return {"x": self.new(message.fields_by_name["value"])}
        if message and re.fullmatch(r"google.protobuf.\w+Value", message.full_name):
            value = self.new(message.fields[0])
        elif message:
            value = rng.choice(_DURATIONS) if message.name == "Duration" else {}
        elif field.enum_type:
            value = rng.choice(field.enum_type.values).name
        elif field.type == field.TYPE_BOOL:
            value = True
        elif field.cpp_type == field.CPPTYPE_STRING:
            value = rng.choice(_STRINGS)
        else:
            value = rng.choice(_NUMBERS)
        return [value] if field.is_repeated else value


def draw(folder, corpus, seed, count):
    """Writes the mutants. Returns the edit and Envoy's verdict for each file's name."""
    folder.mkdir(parents=True)
    make_certificate(folder)
    os.chdir(folder)
    configs = bases(corpus)
    for config in configs:
        verdict = envoy_server.validate(config)
        assert verdict.accepted, verdict.log
    mutator, edits = (
        Mutator(Official(read_set(corpus / "envoy.binpb")), configs, seed),
        {},
    )
    for number in range(count):
        edits[f"{number}.yaml"], config = mutator.draw()
        text = yaml.dump(json.loads(json.dumps(config)), Dumper=yaml.CDumper)
        Path(f"{number}.yaml").write_text(text)
    with ThreadPoolExecutor(2) as threads:
        verdicts = threads.map(envoy_server.validate, edits)
        return {n: [edits[n], *v] for n, v in zip(edits, verdicts, strict=True)}


def main(folder, seed, count):
    corpus = Path(os.environ["PROTOBUILDERS_CORPUS"]).resolve()
    folder = Path(folder).resolve() / f"{seed}-{count}"
    if not (saved := folder / "verdicts").exists():
        saved.write_text(json.dumps(draw(folder, corpus, seed, int(count))))
    rows, totals = json.loads(saved.read_text()), Counter()
    problems = check_files(folder, rows, *schema_flags(corpus))
    for name, (edit, accepted, log) in rows.items():
        errors = [p for p in problems[name] if p["severity"] == "error"]
        if accepted:
            result = "accepted, failed" if errors else "accepted, passed"
        elif _FILES.search(log):
            result = "refused for a file"
        else:
            result = "refused, failed" if errors else "refused, passed"
        totals[result] += 1
        if result in ("accepted, failed", "refused, passed"):
            print(json.dumps([result, name, edit, errors[:1] or log]))
    print(dict(totals))


if __name__ == "__main__":
    main(*sys.argv[1:])
