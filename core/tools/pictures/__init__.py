"""Draws pictures for chat: phone-width, opaque so that they suit any theme, and with fonts for any script."""
