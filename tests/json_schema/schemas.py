"""A class's JSON Schema, as a validator."""

import json
import tempfile
from pathlib import Path

from jsonschema import Draft202012Validator

from generator.config.cli import main


def validator(cls):
    with tempfile.TemporaryDirectory() as folder:
        out, name = Path(folder, "schema.json"), f"{cls.__module__}.{cls.__qualname__}"
        assert main(["schema", "--type", name, "-o", str(out)]) == 0
        return Draft202012Validator(json.loads(out.read_bytes()))
