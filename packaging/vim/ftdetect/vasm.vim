autocmd BufNewFile,BufRead *.vasm setfiletype vasm
