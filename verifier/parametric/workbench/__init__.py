"""What `induct` adds for a person who is strengthening an invariant. It changes no verdict."""
