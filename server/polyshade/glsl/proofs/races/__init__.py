"""What the invocations of a workgroup do to each other."""
