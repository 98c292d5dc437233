"""Turns uploaded files into clean lines. The entry point is `core.readers.read.read_file`."""
