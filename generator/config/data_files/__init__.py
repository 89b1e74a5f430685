"""Configs in the text format, JSON, YAML and binary, as the commands see them."""
