"""One module a command. They import the numerics late, so that `--help` is instant."""
