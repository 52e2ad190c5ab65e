"""Taking hand-ins in: list the files, say whose they are, and find each lesson among them."""
