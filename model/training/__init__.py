"""The stages that tune a tutor, and the recipes that put them in order."""
