"""The `protobuilders` command: arguments in, exit code out."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError
from .inputs import load


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="protobuilders")
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("-I", dest="include", action="append", type=Path, default=[])
    parser.add_argument("--out", type=Path, default=Path("generated"))
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--no-docs", action="store_true")
    args = parser.parse_intermixed_args(argv)
    from .pipeline import Options, generate

    try:
        texts = generate(
            load(args.inputs, args.include), Options(docs=not args.no_docs)
        )
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    differs = False
    for name, text in texts.items():
        path = args.out / name
        if path.is_file() and path.read_bytes() == text.encode():
            continue
        if args.check:
            print(f"differs: {path}")
            differs = True
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    print(f"{args.out}: {len(texts)} files")
    return int(differs)
