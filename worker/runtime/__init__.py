"""What any job runs with: the cache, its context, limits, errors and shutdown."""
