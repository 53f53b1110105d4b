"""What to reteach: a class's mistakes, who needs help, and what its material lacks."""
