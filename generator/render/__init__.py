"""Turns the model into Python modules and stubs."""
