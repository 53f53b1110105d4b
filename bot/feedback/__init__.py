"""What teachers and pupils say of the tutor: questions, corrections and preferences."""
