"""What the poster compares Hedge with: the table's other learners, a cover, and dual averaging."""
