; What conv.vasm and conv_im2col.vasm share: their arguments, their tensors, and how a sum begins and ends.

.arg C = 16        ; channels in
.arg K = 16        ; channels out
.arg H = 32
.arg W = 32
.arg shift = 7
.assert C >= 1 && C <= 64 && K >= 1 && K <= 64, "C and K must be 1 to 64"
.assert shift >= 0 && shift <= 31, "shift must be 0 to 31"

.frame src, s8, [C, H, W], in
.frame weights, s8, [K, C, 3, 3], in
.frame bias, s32, [K], in
.frame dst, s8, [K, H, W], out
.view weight_rows, weights, [K, 9 * C]

.buffer biases, s32, [256], WBUF, circular
FETCH bias[0], biases

; The sums of 16 pixels of one channel.
.reg even = V10
.reg odd  = V12

; For a command whose I1 counts channels from `first`, and whose I2 counts `vectors` of 16 pixels. A load is repeated
; only when its generator moves, so the sums take their bias just when one of those loops steps. Each step of I2 goes
; once round the ring, which is a move that stays on the same bias.
.macro load_bias first, vectors
  VAGEN A2, I1: (\vectors) * sizeof(biases) + 4, I2: sizeof(biases)
  VLDW_1PT (biases + 4 * (\first))[A2], even
  VLDW_1PT (biases + 4 * (\first))[A2], odd
.endm

; The stores round and clamp for nothing.
.macro store_sums to
  VSTB_SKIP_LAST_I34 even, \to[A3], RND_SAT: round(shift) sat(0, 127)
  VSTB_SKIP_LAST_I34 odd, (\to + 1)[A3], RND_SAT: round(shift) sat(0, 127)
.endm
