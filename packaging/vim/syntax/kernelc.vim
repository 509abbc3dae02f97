" Kernel-C, which adds its own words to C.

if exists('b:current_syntax') | finish | endif
runtime! syntax/c.vim
let b:current_syntax = 'kernelc'

syntax match kernelcType     /\v<(__vector(_u?int32)?|__agen|__vptr_u?int(8|16|32)(_arr)?)>/
syntax match kernelcRegister /\v<V(1[0-5]|\d)>/
syntax match kernelcConstant /\v<(VCOP_SIMD_WIDTH|VCOP_HOST_EMULATION|CIRC_(1|2|4|8|16|32)K)>/
syntax match kernelcFunction /\v<(abs|min|max|minf|maxf|round|select|apply_sign|hi|pack|unpack|count_bits|reverse_bits|interleave_bits|deinterleave_bits|transpose_bits|binlog|leading_bit|jus16|collate|expand|last)\ze\s*\(/
syntax match kernelcMethod   /\v(\.\s*)@<=(npt|onept|circ2|ds2|us2|nbits|dist|skip|offset_np1|[sp]_scatter|interleave[24]?|deinterleave2?|round|truncate|saturate|predicate|minmax|addsub|swap|lookup|table_npt|table_skip|hist_update|weight_load|print)\ze\s*\(/

syntax keyword kernelcLoop      foreach
syntax keyword kernelcMarker    _LOOKUP _EXPAND _HISTOGRAM _COLLATE
syntax keyword kernelcQualifier __update __tscratch __output_only __restrict

highlight default link kernelcConstant  Constant
highlight default link kernelcFunction  Function
highlight default link kernelcLoop      Repeat
highlight default link kernelcMarker    Statement
highlight default link kernelcMethod    Function
highlight default link kernelcQualifier StorageClass
highlight default link kernelcRegister  Identifier
highlight default link kernelcType      Type
