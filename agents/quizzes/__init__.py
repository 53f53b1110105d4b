"""Multiple-choice questions whose keys code has checked, from passages or from facts."""
