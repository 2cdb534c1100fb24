"""CSV and Excel files, whose layout and types must be worked out from their text."""
