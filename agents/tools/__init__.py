"""What a skill may use besides the model."""
