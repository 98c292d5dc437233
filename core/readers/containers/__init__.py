"""Container formats: unpacks archives into files, and extracts the plain text of each file."""
