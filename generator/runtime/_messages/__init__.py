"""Messages and builders: what generated classes stand on."""
