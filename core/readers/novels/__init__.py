"""Gives the quoted speech of a novel to its characters."""
