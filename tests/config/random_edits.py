"""Edits a file at random, and checks how little of it changes."""

import json
import os
import random
import re
from datetime import timedelta
from importlib import import_module
from itertools import islice

import yaml
from google.protobuf import json_format, text_format

from tests.config.random_messages import STRINGS

_TAG = re.compile(r"# (?:above|beside) <(.*)>(?=\r?$)", re.MULTILINE)


def layouts(message, pool):
    """An official message as other programs write it: `(suffix, text)` by name."""
    options = {"descriptor_pool": pool}
    camel = json.loads(json_format.MessageToJson(message, **options))
    options["preserving_proto_field_name"] = True
    data = json.loads(json_format.MessageToJson(message, **options))

    def text(**options):
        return text_format.MessageToString(message, descriptor_pool=pool, **options)

    def dump(data, **options):
        return yaml.safe_dump(data, sort_keys=False, **{"width": 999, **options})

    plain = json.dumps(data, indent=2) + "\n"
    return {
        "text": ("txtpb", text()),
        "text in <>": ("txtpb", text(pointy_brackets=True, force_colon=True)),
        "text with []": ("txtpb", text(use_short_repeated_primitives=True)),
        "text on a line": ("txtpb", text(as_one_line=True)),
        "JSON": ("json", plain),
        "JSON with tabs": ("json", json.dumps(camel, indent="\t")),
        "JSON on a line": ("json", json.dumps(camel, separators=(",", ":"))),
        "YAML": ("yaml", dump(data)),
        "wide YAML": ("yaml", dump(camel, indent=4)),
        "YAML with flow": ("yaml", dump(data, default_flow_style=None)),
        "wrapped flow": ("yaml", dump(data, default_flow_style=True, width=60)),
        "JSON as YAML": ("yaml", plain.replace(r"\ud83d\ude00", "😀")),
    }


def _is_within(part, whole):
    letters = iter(whole)
    return all(letter in letters for letter in part)


def _differing(old, new):
    """What lies between the common start and the common end, in each."""
    start = len(os.path.commonprefix([old, new]))
    end = len(os.path.commonprefix([old[start:][::-1], new[start:][::-1]]))
    return old[start : len(old) - end], new[start : len(new) - end]


class Trial:
    """A file of `cls`, in which each entry has comments that name its path."""

    def __init__(self, cls, path, text, seed):
        package = cls.__module__.partition(".")[0]
        self.pb = import_module(f"{package}.protobuilders")
        self.reader = import_module(f"{package}.protobuilders._files.decode")
        self.cls, self.path, self.rng = cls, path, random.Random(seed)
        self.format = {".txtpb": "text"}.get(path.suffix, path.suffix[1:])
        self.text = text if self.format == "json" else self.tagged(text)
        if seed % 2:
            self.text = "\ufeff" + self.text.replace("\n", "\r\n")
        path.write_bytes(self.text.encode())
        self.message = self.pb.load(cls, path)
        self.spots = self.read(self.text)[1]

    def read(self, text):
        reading = self.reader.read(self.cls.DESCRIPTOR, text, self.format, "")
        spots = [reading.root]
        for spot in spots:
            spots += spot.children.values()
        return reading.document, spots[1:]

    def tagged(self, text):
        (document, spots), lines = self.read(text), text.split("\n")
        above, beside = {}, {}
        for spot in (spot for spot in spots if not spot.repeats):
            start, end = map(document.place, (spot.entry.start, spot.entry.end))
            if lines[start.line - 1][: start.column - 1].strip():
                continue
            above[start.line - 1] = spot.path
            is_last = not lines[end.line - 1][end.column - 1 :].strip(",")
            if start.line == end.line and is_last and not spot.children:
                beside[end.line - 1] = spot.path
        for index, path in beside.items():
            lines[index] += f"  # beside <{path}>"
        for index, path in above.items():
            margin = re.match(" *", lines[index])[0]
            lines[index] = f"{margin}# above <{path}>\n{lines[index]}"
        return "\n".join(lines)

    def saved(self, message, text):
        self.path.write_bytes(text.encode())
        self.pb.save(message, self.path, keep_comments=True)
        assert self.pb.diff(self.pb.load(self.cls, self.path), message) == []
        result = self.path.read_bytes().decode()
        assert result.startswith("\ufeff") == text.startswith("\ufeff")
        if "\r\n" in text:
            assert not re.search("(?<!\r)\n", result)
        return result

    def with_value(self, path, value):
        return self.pb.set_path(self.message.to_builder(), path, value).build()

    def run(self, count):
        """Makes so many edits, each to the original. Not every draw fits."""
        edits = [self.change, self.remove_and_restore] * 2 + [self.move]
        made = (True for _ in range(40 * count) if self.rng.choice(edits)())
        assert len(list(islice(made, count))) == count

    def change(self):
        spot = self.rng.choice([s for s in self.spots if not s.children])
        old = self.pb.get_path(self.message, str(spot.path))
        if type(old) is str:
            new = self.rng.choice([old + "x", *filter(None, STRINGS)])
        elif type(old) in (int, float, timedelta) and not isinstance(old, bool):
            new = old // 2
        elif type(old) is bool:
            new = not old
        else:
            return False
        result = self.saved(self.with_value(str(spot.path), new), self.text)
        assert _TAG.findall(result) == _TAG.findall(self.text)
        # Only the value's own text may go, and the line if it becomes a block.
        assert result.startswith(self.text[: spot.node.start - 1])
        rest = self.text[spot.node.end :]
        assert result.endswith(rest.partition("\n")[2] if "\n" in str(new) else rest)
        return True

    def remove_and_restore(self):
        spot = self.rng.choice(self.spots)
        path = str(spot.path)
        less = self.pb.clear_path(self.message.to_builder(), path).build()
        changes = self.pb.diff(self.message, less)
        is_whole = [c.path for c in changes] == [path] and changes[0].new is None
        if len(spot.parent.children) == 1 or not (is_whole or spot.node is None):
            return False
        if self.has_twins(spot.parent):
            return False
        result = self.saved(less, self.text)
        assert _is_within(result, self.text)
        tags = _TAG.findall(self.text)
        kept = [
            tag for tag in tags if not re.match(rf"{re.escape(path)}($|[.\[])", tag)
        ]
        assert _TAG.findall(result) == kept
        again = self.saved(self.message, result)
        assert _TAG.findall(again) == kept
        # One insertion, and perhaps a comma or a line's indentation before it.
        assert _is_within(result, again)
        assert (
            len(_differing(_TAG.sub("", result), _TAG.sub("", again))[0].split()) <= 1
        )
        return True

    def has_twins(self, spot):
        """Then nothing tells which of them an edit is about."""
        if not (
            spot.field and spot.field.shape == "list" and spot.step == spot.field.step
        ):
            return False
        items = list(self.pb.get_path(self.message, str(spot.path)))
        return any(items.count(item) > 1 for item in items)

    def move(self):
        lists = [
            spot
            for spot in self.spots
            if spot.field
            and spot.field.shape == "list"
            and spot.step == spot.field.step
            if len(spot.children) > 1
        ]
        if not lists:
            return False
        path = str(self.rng.choice(lists).path)
        items = list(self.pb.get_path(self.message, path))
        self.rng.shuffle(items)
        result = self.saved(self.with_value(path, items), self.text)
        assert sorted(_TAG.findall(result)) == sorted(_TAG.findall(self.text))
        assert sorted("".join(result.split())) == sorted("".join(self.text.split()))
        return True
