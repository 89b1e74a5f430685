"""Runs the tasks, and writes their files to the output folder or compares them."""
