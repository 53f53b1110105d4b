"""Training examples. Each skill makes its own, from the prompts that it serves."""
