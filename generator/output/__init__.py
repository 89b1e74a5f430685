"""Runs the tasks, and brings the output folder up to date or compares it."""
