"""Decides every name and type. Knows nothing of templates or of the disk."""
