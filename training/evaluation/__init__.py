"""Measures of a model, taken through `course.connect()`."""
