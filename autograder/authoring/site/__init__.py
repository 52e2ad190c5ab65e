"""The course as a static site: lessons are recorded here, and the edition carries their pages."""
