"""The Markdown reference in `api-docs/`, and the settings that serve it as a site."""
