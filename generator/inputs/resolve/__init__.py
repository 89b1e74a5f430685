"""Step 2: finds the file that each import means, from the inputs onwards."""
