"""The models a lesson talks to, and the rulebook that stands before them."""
