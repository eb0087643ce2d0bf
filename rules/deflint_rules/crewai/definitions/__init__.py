"""What rules judge: files of entries, declarations, and the classes and calls in Python."""
