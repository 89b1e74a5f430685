"""Configs that are Python files: type-checking them and running them."""
