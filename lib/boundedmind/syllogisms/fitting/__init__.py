"""Point estimates, and the resampling that says how sure they are."""
