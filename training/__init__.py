"""The classroom model's training material, trainer and evaluation."""
