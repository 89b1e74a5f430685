"""The Jinja environment."""

import functools

import jinja2

from ..resources import TEMPLATES
from .imports import Imports
from .literals import block, docstring, method_docstring, string
from .signatures import Signatures


@functools.cache
def environment() -> jinja2.Environment:
    env = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # It costs more at start-up than it saves.
    )
    # A filter's call costs a fraction of a function's, which tells on every line.
    env.filters.update(
        block=block,
        docstring=docstring,
        method=Signatures.method,
        method_docstring=method_docstring,
        string=string,
        symbol=Imports.symbol,
    )
    return env
