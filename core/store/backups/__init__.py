"""Copies spaces to a file, and back."""
