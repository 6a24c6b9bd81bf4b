"""What users bring and ask for: their tables, sets and learners, an audit, and a workflow of their own."""
