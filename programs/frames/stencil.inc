; What the 3 x 3 filters share: their frames, their tiles and their way through a tile.
;
; A filter walks down one strip of the tile after another, two rows in each iteration, and keeps in registers
; what it needs of the rows above. So each row is loaded and worked on once, not three times. The first
; iteration of a strip only fills those registers: its results are junk, and are never drained.

.arg height = 512
.arg width  = 512
.frame src, u8, [height, width], in
.frame dst, u8, [height, width], out

; Tiles are wide, because the halo costs each row two more DDR bursts. Their height is even, and fills an IBUF.
.const across = ceildiv(width, 384)
.const tw     = align(ceildiv(width, across), 32)
.const th     = min(align(height, 2), 16384 / (tw + 2) / 2 * 2 - 2)
.const down   = ceildiv(height, th)

.buffer window, u8, [th + 2, tw + 2], IBUFL
.buffer result, u8, [th + 2, tw], IBUFH

.macro fetch_window
  FETCH src[y * th - 1, x * tw - 1], window, BORDER: replicate
.endm

; Opens the command, with A0 for `window` and A1 for `result`. A strip is `columns` wide. Tiles at the right
; and at the bottom stop where the frame does.
.macro walk_strips name, columns
\name: VLOOP COMP, I3: ceildiv(min(tw, width - x * tw), \columns), I4: ceildiv(min(th, height - y * th), 2) + 1
  VAGEN A0, I3: \columns, I4: 2 * pitch(window)
  VAGEN A1, I3: \columns, I4: 2 * pitch(result)
.endm

; For strips of 16. Lane k serves the pixels 2k and 2k + 1, which need four columns of the window between
; them. Those go to V0-V3 for the upper row, and to V4-V7 for the lower.
.macro load_four_columns
  VLDBU_DINTRLV window[A0], V0
  VLDBU_DINTRLV (window + 2)[A0], V2
  VLDBU_DINTRLV (window + pitch(window))[A0], V4
  VLDBU_DINTRLV (window + pitch(window) + 2)[A0], V6
.endm

.macro drain_result
  DRAIN result, dst[y * th, x * tw], AT: [2, 0], SHAPE: [th, tw]
.endm
