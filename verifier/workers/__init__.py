"""Work in forked processes, under limits on time, memory and cores."""
