"""Runs `check` on many Envoy configs at once."""

import json
import sys
from pathlib import Path

from tests.support import run, succeed

BOOTSTRAP = "envoy.config.bootstrap.v3.Bootstrap"
SCHEMAS = Path(__file__).parent / "schemas"


def schema_flags(corpus):
    return f"--schema={corpus / 'envoy.binpb'}", f"--schema={SCHEMAS / 'typed_struct'}"


def check_files(folder, names, *flags):
    """The problems of each file, as `--output-format json` gives them."""
    command = sys.executable, "-m", "generator.config", "check", "--output-format=json"
    result = run(*command, f"--type={BOOTSTRAP}", *flags, *names, cwd=folder)
    assert "Traceback" not in result.stderr, result.stderr
    found = {name: [] for name in names}
    for problem in json.loads(result.stdout):
        assert problem["file"] in found, problem
        found[problem["file"]].append(problem)
    return found


def make_certificate(folder):
    """Writes the `cert.pem` and `key.pem` that configs with TLS name."""
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    files = "-keyout key.pem -out cert.pem"
    succeed("openssl", *request.split(), *files.split(), cwd=folder)
