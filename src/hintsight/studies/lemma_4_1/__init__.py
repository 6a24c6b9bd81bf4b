"""Follow-the-Leader under one hint (Lemma 4.1), and the net that reduces any hints to few."""
