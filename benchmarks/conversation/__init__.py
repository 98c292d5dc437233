"""Measures how well characters converse. See docs/performance.md."""
