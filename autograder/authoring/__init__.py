"""Writing and publishing the lessons. The grading code imports nothing from here."""
