"""llama.cpp's server in a child process, for when no model server is set."""
