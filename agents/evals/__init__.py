"""Measures of quality, one module for each `meno eval` task."""
