"""The Markdown reference in `api-docs/`, and the settings that serve it as a site.

`layout.py` gives every declaration its address while a run is planned. For each file, the
`*_views.py` modules then turn the model into Markdown strings, and `pages.py` prints
those through `templates/docs/`.
"""
