"""Generates typed Python packages from Protocol Buffers schemas.

The commands are the public interface; these modules are not.
"""

__version__ = "0.3.0"
