"""From a configuration to files: what to run, when to rerun it, and the steps themselves."""
