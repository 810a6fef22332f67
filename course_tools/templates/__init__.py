"""Private tasks for an instructor to copy and change. Each file stands alone."""
