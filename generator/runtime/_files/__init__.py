"""Config files: their syntax, and messages read from them and written to them."""
