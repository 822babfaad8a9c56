# Schedule constraints for a Gauss-Seidel sweep. isl skews it into a band that can be tiled.
domain: "[steps, n] -> { S[t, i] : 0 <= t < steps and 0 < i < n - 1 }"
context: "[steps, n] -> { : steps > 0 and n > 2 }"
validity: "{ S[t, i] -> S[t, i + 1]; S[t, i] -> S[t + 1, i - 1]; S[t, i] -> S[t + 1, i] }"
proximity: "{ S[t, i] -> S[t, i + 1]; S[t, i] -> S[t + 1, i - 1]; S[t, i] -> S[t + 1, i] }"
