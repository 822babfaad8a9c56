domain: "[n] -> { S[i, j] : 0 <= j <= i < n }"
child:
  schedule: "[n] -> [{ S[i, j] -> [i] }, { S[i, j] -> [j] }]"
  permutable: 1
