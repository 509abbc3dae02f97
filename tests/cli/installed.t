# An installed vcop works from any folder, even after its prefix has moved.

$ cmake --install "$BUILD" --component tool --prefix "$PWD/first" >/dev/null && mv first usr
$ usr/bin/vcop list --folder
.../usr/share/vcop/programs
$ usr/bin/vcop list | grep -c '^basics/threshold  *[A-Z]'
1
$ usr/bin/vcop run threshold --in src=usr/share/vcop/programs/images/camera-128.png
threshold.vasm: ... cycles, ...
$ usr/bin/vcop new 'my kernels/blur' && usr/bin/vcop test 'my kernels' --check -Werror
Wrote my kernels/blur.vasm and my kernels/blur.test.toml. Now try:
  vcop test 'my kernels/blur.test.toml'
  vcop debug 'my kernels/blur.test.toml'
1 passed, 0 failed
$ grep -c 'shard I/N' usr/share/man/man1/vcop.1; ls usr/share/vim/vimfiles/syntax usr/share/vcop/vscode/package.json
1
usr/share/vcop/vscode/package.json

usr/share/vim/vimfiles/syntax:
kernelc.vim
vasm.vim

$ source usr/share/bash-completion/completions/vcop; touch photo.png
> offer() { COMP_LINE=$1 COMP_POINT=${#1}; read -ra COMP_WORDS <<<"${1//=/ = }"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _vcop vcop "${COMP_WORDS[-1]}"; echo "${COMPREPLY[@]}"; }
> offer 'vcop disa'; offer 'vcop test --sh'; offer 'vcop run sob'; offer 'vcop run k.vasm --engine re'; offer 'vcop run k.vasm --in src=pho'
disasm
--shard
sobel
reference
photo.png
