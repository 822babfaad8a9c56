# C = A * B for 256 x 256 matrices, in tiles of 32 x 32.
# `polyshade codegen matmul.isl` prints the loops; hover on a band shows its own.
domain: "{ Init[i, j] : 0 <= i, j < 256; Update[i, j, k] : 0 <= i, j, k < 256 }"
child:
  # Tiles of C are independent of each other.
  schedule: "[{ Init[i, j] -> [floor(i/32)]; Update[i, j, k] -> [floor(i/32)] }, \
              { Init[i, j] -> [floor(j/32)]; Update[i, j, k] -> [floor(j/32)] }]"
  permutable: 1
  coincident: [ 1, 1 ]
  child:
    sequence:
    - filter: "{ Init[i, j] }"
      child:
        schedule: "[{ Init[i, j] -> [i mod 32] }, { Init[i, j] -> [j mod 32] }]"
        permutable: 1
        coincident: [ 1, 1 ]
    - filter: "{ Update[i, j, k] }"
      child:
        # With j innermost, B and C are read along their rows.
        schedule: "[{ Update[i, j, k] -> [k] }, { Update[i, j, k] -> [i mod 32] }, { Update[i, j, k] -> [j mod 32] }]"
        permutable: 1
        coincident: [ 0, 1, 1 ]
