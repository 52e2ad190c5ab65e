"""What grading leaves for people to read: spreadsheets, feedback pages and the class page."""
