"""Data files for training and evaluation."""
