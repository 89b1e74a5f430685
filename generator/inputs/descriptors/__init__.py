"""Step 4: merges descriptors from every origin into one checked, normalized set."""
