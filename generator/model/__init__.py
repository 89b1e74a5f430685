"""The schema with every Python name and type decided. It knows no templates or files."""
