"""Schemas that a command is given directly, without a generated package of the user's."""
