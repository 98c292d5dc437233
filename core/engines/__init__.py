"""The engines that write lines, a folder for each. `specs` lists them, and `api` says what each must provide."""
