"""Carries out a space's events: messages to learn, and erasures."""
