"""Past the paper: any hints in any dimension, and hints that are sometimes wrong."""
