"""The `meno` command. Modules here import inside their commands, so `--help` is instant."""
