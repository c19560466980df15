"""Running users' Python files: each folder apart, with a record of what it used and blame for the right line."""
