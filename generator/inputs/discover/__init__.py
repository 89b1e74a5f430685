"""Step 1: finds what the arguments stand for, and reads all but the .proto sources."""
