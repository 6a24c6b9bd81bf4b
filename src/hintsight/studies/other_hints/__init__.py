"""The paper beside earlier work: other notions of hint, and the game without one."""
