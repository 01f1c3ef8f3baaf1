"""Static checks that turn parsed clauses into `Relations`."""
