"""Pictures for chat: as wide as a phone, opaque so that any theme suits them, and in any script."""
