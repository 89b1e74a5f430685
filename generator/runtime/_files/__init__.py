"""Config files: `syntax` parses them, `decode` makes messages, `encode` writes them."""
