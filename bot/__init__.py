"""What people touch, and all that is stored."""
