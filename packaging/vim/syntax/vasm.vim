" VCOP assembly. Where two patterns match at one place, the later one wins.

if exists('b:current_syntax') | finish | endif
let b:current_syntax = 'vasm'

syntax case ignore
syntax match vasmNumber      /\v<(0x\x+|0b[01]+|\d+)>/
syntax match vasmRegister    /\v<([VAP]\d+|I[0-4])>/
syntax match vasmField       /\v<(RND_SAT|RND|LANES|BORDER|SHAPE|AT|LEN|COUNT2?|(SRC|DST)_STRIDE2?|[CP]L#|tables|length)\ze\s*:/
syntax match vasmFunction    /\v<(min|max|abs|ceildiv|align|sizeof|pitch|each|file|pick|round|trunc|shl)\ze\s*\(|<sat>/
syntax match vasmInstruction /\v(^\s*(\|\|\s*)?(\[\w+\]\s*)?)@<=V\a\w*/
syntax match vasmLabel       /\v^\s*\zs\h\w*:/
syntax match vasmDirective   /\v^\s*\zs\.\h\w*|\\\h\w*/
syntax match vasmString      /\v"([^"\\]|\\.)*"/
syntax match vasmComment     /\v(;|\/\/).*/ contains=@Spell

syntax keyword vasmStep    VLOOP VCTRL CALL FETCH DRAIN APPEND DMA WAIT SWITCH VIEW
syntax keyword vasmType    s8 u8 s16 u16 s32 u32
syntax keyword vasmKeyword COMP TLU HIST WBUF IBUFL IBUFH IBUFLA IBUFLB IBUFHA IBUFHB VCOP SYSTEM ALIASED SPLIT CORE CORES
syntax keyword vasmKeyword in out circular scratch state secure replicate

highlight default link vasmComment     Comment
highlight default link vasmDirective   PreProc
highlight default link vasmField       Special
highlight default link vasmFunction    Function
highlight default link vasmInstruction Statement
highlight default link vasmKeyword     StorageClass
highlight default link vasmLabel       Label
highlight default link vasmNumber      Number
highlight default link vasmRegister    Identifier
highlight default link vasmStep        Repeat
highlight default link vasmString      String
highlight default link vasmType        Type
