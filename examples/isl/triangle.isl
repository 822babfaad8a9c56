# The updates of forward substitution: x[i] -= L[i][j] * x[j].
[n] -> { Update[i, j] : 0 <= j < i < n }
