"""The Jinja environment, with the filters that the templates use."""

import functools

import jinja2

from ..resources import TEMPLATES
from .imports import Imports
from .literals import block, docstring, method_docstring, string
from .signatures import Signatures


class _Environment(jinja2.Environment):
    """Jinja without two slow features: global names, and `a.b` standing for `a["b"]`."""

    getattr = staticmethod(getattr)  # type: ignore[assignment]

    def make_globals(self, d: object) -> dict[str, object]:
        return {}


@functools.cache
def environment() -> jinja2.Environment:
    env = _Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # It costs more at start-up than it saves.
    )
    # Filters are much faster to call than functions, and run for nearly every line.
    env.filters.update(
        block=block,
        docstring=docstring,
        method=Signatures.method,
        method_docstring=method_docstring,
        string=string,
        symbol=Imports.symbol,
    )
    return env
