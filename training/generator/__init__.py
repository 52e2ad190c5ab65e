"""Turns the material into conversations, with a seed."""
