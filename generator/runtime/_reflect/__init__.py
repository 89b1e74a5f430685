"""Reflection on official messages: fields, paths, walks, checked values and writes."""
