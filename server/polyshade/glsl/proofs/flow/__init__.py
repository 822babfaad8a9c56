"""What the nodes alone tell: effects, control flow, dependences and rough ranges."""
