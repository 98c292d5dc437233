"""The `bray` command, with a module for each subcommand."""
