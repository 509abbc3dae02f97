" Vim takes .k files for Kwt, so this overrides it.
autocmd BufNewFile,BufRead *.k set filetype=kernelc
