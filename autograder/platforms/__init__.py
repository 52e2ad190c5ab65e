"""One file for each learning platform: whose a file is, and how marks go back."""
