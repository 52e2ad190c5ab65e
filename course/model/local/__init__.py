"""A model on this computer: its weights, the llama.cpp server that runs it, and its client."""
