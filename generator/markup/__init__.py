"""The markup in `.proto` comments, which both docstrings and the reference read."""
