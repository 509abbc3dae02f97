if exists('b:did_ftplugin') | finish | endif
let b:did_ftplugin = 1

setlocal cindent cinwords+=foreach comments=s1:/*,mb:*,ex:*/,:// commentstring=//\ %s
let b:undo_ftplugin = 'setlocal cindent< cinwords< comments< commentstring<'
