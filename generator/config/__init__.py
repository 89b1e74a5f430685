"""The `protobuilders-config` command: check, convert and diff config files."""
