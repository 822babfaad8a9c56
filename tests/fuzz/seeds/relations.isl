# A skewed access, and a triangle with a stride.
[n, m] -> { S[i, j] -> [A[i + j, floor(j / 2)] -> B[2i mod 3]] : 0 <= i, j < n and (j < m or not i = 1);
            T[i, k = i + 1] -> C[] : exists (e : k = 4e and 0 <= i <= min(n, 10)) }
