"""One module for each command. Each has `run(reader, arguments)`, which returns the exit code."""
