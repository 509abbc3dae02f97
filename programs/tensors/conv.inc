; What conv_fused.vasm and conv_unfused.vasm share: their arguments, their tensors and the depthwise kernel.

.arg C = 16        ; channels in
.arg K = 16        ; channels out
.arg H = 32
.arg W = 32
.arg shift1 = 7    ; after the depthwise sum
.arg shift2 = 7    ; after the pointwise sum and the bias
.assert C >= 1 && C <= 64 && K >= 1 && K <= 64, "C and K must be 1 to 64"
.assert shift1 >= 0 && shift1 <= 31 && shift2 >= 0 && shift2 <= 31, "shift1 and shift2 must be 0 to 31"

.frame src, s8, [C, H, W], in
.frame depthwise, s8, [C, 3, 3], in
.frame pointwise, s8, [K, C], in
.frame bias, s32, [K], in
.frame dst, s8, [K, H, W], out

; The pointwise kernels make two channels at a time. FETCH pads an odd K with zeros, and DRAIN drops the result.
.const pairs = ceildiv(K, 2)

; The body of a command whose loops are I1: channels, I2: th, I3: tw / 16 and I4: 3.
; `from` is [channels, th + 2, tw + 2] and `to` is [channels, th, tw].
;
; Nine weights would need nine loads, so I4 runs over the three rows of the filter. DINTRLV splits 16 pixels into
; even and odd, and two such loads then give all six operands of a row. Both units multiply in every cycle.
.macro depthwise_body from, filters, to, th, tw
  VINITH_I4_ZERO 0, V10
  VINITH_I4_ZERO 0, V11
  VAGEN A0, I1: (\th + 2) * (\tw + 2), I2: \tw + 2, I3: 16, I4: \tw + 2
  VAGEN A1, I1: 9, I4: 3
  VAGEN A2, I1: \th * \tw, I2: \tw, I3: 16
  VLDB_DINTRLV \from[A0], V0           ; columns 0, 2, ... in V0, and 1, 3, ... in V1
  VLDB_DINTRLV (\from + 2)[A0], V2     ; columns 2, 4, ... in V2, and 3, 5, ... in V3
  VLDB_1PT (\filters)[A1], V4
  VLDB_1PT (\filters + 1)[A1], V6
  VLDB_1PT (\filters + 2)[A1], V8
  VMADD V0, V4, V10
  VMADD V1, V4, V11
  VMADD V1, V6, V10
  VMADD V2, V6, V11
  VMADD V2, V8, V10
  VMADD V3, V8, V11
  VSTB_INTRLV_LAST_I4 V10, \to[A2], RND_SAT: round(shift1) sat
.endm
