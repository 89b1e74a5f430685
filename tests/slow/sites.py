"""Builds, serves and browses the reference's site by the commands in the manual."""

import json
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.reference.rendered import parse_html
from tests.slow.environments import environment
from tests.support import ROOT, read_tree, run, succeed, write_files

TOOLS = "zensical", "mkdocs"

_MANUAL = (ROOT / "docs" / "reference-site.md").read_text("utf-8")
_SETTINGS = re.search(r"```yaml\n(.*?)```", _MANUAL, re.S)[1]
_COMMANDS = {
    tuple(words[:2]): words[1:]
    for line in re.findall(r"^(?:zensical|mkdocs) .*", _MANUAL, re.M)
    for words in [shlex.split(line, comments=True)]
}


def program(name):
    return environment("site").parent / name


def _command(tool, verb, package):
    if tool == "zensical":
        write_files(package.parent, {"mkdocs.yml": _SETTINGS})
    return [program(tool), *_COMMANDS[tool, verb]]


def build(tool, package):
    """The folder of the site, which was built with no warning."""
    before = read_tree(package)
    result = run(*_command(tool, "build", package), cwd=package.parent)
    output = result.stdout + result.stderr
    assert result.returncode == 0, output
    assert not re.search(r"^\W*warning", output, re.I | re.M), output
    assert read_tree(package) == before
    return package.parent / "api-docs-site"


def articles(site):
    pages = {}
    for path in site.rglob("*.html"):
        if path.is_file() and path != site / "404.html":
            html = re.search(r"<article.*</article>", path.read_text("utf-8"), re.S)[0]
            html = re.sub(r'<a (class="headerlink"|id="__skip").*?</a>', "", html)
            pages[path.relative_to(site).as_posix()] = parse_html(html).elements[0]
    return pages


@contextmanager
def _server(command_for, folder, last_built=""):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host, port = probe.getsockname()
    server = subprocess.Popen(command_for(host, str(port)), cwd=folder)
    try:
        deadline = time.monotonic() + 120
        while True:
            assert server.poll() is None and time.monotonic() < deadline
            with suppress(OSError), closing(HTTPConnection(host, port)) as client:
                client.request("GET", f"/{last_built}")
                if client.getresponse().status == 200:
                    break
            time.sleep(0.2)
        yield f"http://{host}:{port}/"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def served(tool, package):
    before, command = read_tree(package), _command(tool, "serve", package)
    # Zensical answers while it is still building.
    index = "search.json" if tool == "zensical" else ""
    server = _server(lambda h, p: [*command, "-a", f"{h}:{p}"], package.parent, index)
    with server as address:
        yield address
    assert read_tree(package) == before


def served_as_files(site):
    return _server(lambda h, p: [sys.executable, "-m", "http.server", "-b", h, p], site)


def browse(server, pages, queries, controls=None):
    """What `browse.py` saw. Nothing ran, failed, overflowed or came from elsewhere."""
    assert shutil.which("chromium"), "install chromium"
    script = ROOT / "tests" / "reference" / "browse.py"
    plan = json.dumps({"pages": pages, "queries": [*queries], "controls": controls})
    with server as address:
        seen = json.loads(succeed(program("python"), script, address, plan))
    assert seen["elsewhere"] == seen["dialogs"] == seen["errors"] == []
    for path, page in seen["pages"].items():
        assert page["overflow"] == [], (path, page["overflow"])
    return seen


def results(seen, query):
    """The first results of a search, best first, each as `folder/Page#anchor`."""
    links = map(urlsplit, seen["search"][query]["links"])
    return [
        f"{u.path[1:].removesuffix('.html')}#{u.fragment}".rstrip("#") for u in links
    ]
