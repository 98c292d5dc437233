"""Sends jobs to the workers and waits for their results."""
