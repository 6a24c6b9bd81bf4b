"""Your own learners beside the built-in ones, on the same rounds. It makes no claim."""
