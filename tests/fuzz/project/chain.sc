domain: "[n] -> { S[i] : 0 <= i < n }"
validity: "{ S[i] -> S[i + 1] }"
