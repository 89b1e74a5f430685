"""Messages and builders: the base classes and functions that generated code uses."""
