; Restoring division, since VCOP has no divider. Each turn of I4 gives one bit of the quotient, which must be
; less than 256: eight turns give its whole part, and further turns give bits after the point. The divisor
; must be less than 2^31. It takes V10-V15.

.reg seven     = V10
.reg step      = V11
.reg remainder = V12
.reg less      = V13
.reg fits      = V14
.reg quotient  = V15

; This goes with the command's inits.
.macro start_division
  VINITH_ONCE 7, seven
  VINITH_I4_ZERO 0, quotient
.endm

.macro divide dividend, divisor
  VCMOV_I4_ZERO \dividend, remainder
  VSHF \divisor, seven, step
  VCMPGE remainder, step, fits
  VSUB remainder, step, less
  VSEL fits, less, remainder
  VADD quotient, quotient, quotient
  VADD remainder, remainder, remainder
  VADD quotient, fits, quotient
.endm
