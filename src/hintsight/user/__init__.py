"""What users bring: their tables, sets and learners."""
