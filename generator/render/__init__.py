"""Turns the model into text."""
