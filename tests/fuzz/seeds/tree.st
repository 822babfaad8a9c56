domain: "[n] -> { S[i, j] : 0 <= i, j < n; T[i] : 0 <= i < n }"
child:
  schedule: "[n] -> [{ S[i, j] -> [(i)]; T[i] -> [(i)] }]"
  permutable: 1
  coincident: [ 1 ]
  child:
    sequence:
    - filter: "{ S[i, j] }"
      child: { mark: "inner", child: { schedule: "[{ S[i, j] -> [(j)] }]" } }
    - filter: "{ T[i] }"
