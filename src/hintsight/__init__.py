"""Replicates and audits two works on online learning."""
