# The flow dependences of a three-point stencil: each cell needs three cells of the time step before.
[steps, n] -> {
  S[t, i] -> S[t + 1, i'] : 0 <= t < steps - 1 and 0 <= i, i' < n and i - 1 <= i' <= i + 1
}
