"""Functions on whole messages, each a short file over `walk` and `Path`."""
