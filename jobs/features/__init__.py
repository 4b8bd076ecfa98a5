"""What jobs/feature_study times."""
