# Mistakes on the command line name the cause and the fix, with status 2.

$ vcop new k >/dev/null
$ vcop
vcop: assemble, run, profile and debug kernels for the VCOP vector coprocessor
...
[2]
$ vcop --version
vcop 1...
$ for command in run profile debug test asm disasm cc list new; do vcop $command --help | grep -c '^Examples:'; done | uniq
1
$ vcop rnu
vcop: error: there is no command 'rnu' [usage]
  note: did you mean run?
  note: 'vcop --help' lists the commands
[2]
$ vcop run
vcop: error: no program is given [usage]
  note: add --help to see examples
[2]
$ vcop run my k.vasm
vcop: error: 'k.vasm' is one operand too many: the program is 'my' [usage]
  note: put a path that has spaces in quotes
[2]
$ vcop run k.vasm --prnit dst
vcop: error: 'vcop run' has no option --prnit [usage]
  note: did you mean --print?
  note: 'vcop run --help' lists the options
[2]
$ for options in '--in' '--in src' '--in a=x --in a=y' '--clock 0' '--clock 1 --clock 2' '--engine gpu' '--fill 256' \
>   '--tolerance -1' '--ddr-bytes 0' '-D amount=1.5' '-Wno-overflwo' '--diff d.png' '--trace t --engine jit' '--case x'; do
>   vcop run k.vasm $options 2>errors; echo "$? $(head -n 1 errors)"
> done
2 vcop: error: the required argument for option '--in' is missing [usage]
2 vcop: error: --in takes NAME=FILE, not 'src' [usage]
2 vcop: error: --in names a twice [usage]
2 vcop: error: --clock takes a number from 0.001 to 100000, not '0' [usage]
2 vcop: error: --clock is given twice [usage]
2 vcop: error: --engine takes auto, reference or jit, not 'gpu' [usage]
2 vcop: error: --fill takes a byte from 0 to 255, random or random:SEED, not '256' [usage]
2 vcop: error: --tolerance takes an integer of at least 0, not '-1' [usage]
2 vcop: error: --ddr-bytes takes an integer from 1 to 1000000, not '0' [usage]
2 vcop: error: -D amount takes a 64-bit integer, not '1.5' [usage]
2 vcop: error: -Wno-overflwo names no warning [usage]
2 vcop: error: --diff draws a comparison, so it needs --expect [usage]
2 vcop: error: --trace needs the reference engine, so it cannot run with --engine jit [usage]
2 vcop: error: --case needs a *.test.toml file in place of the program [usage]

# Only a bare name stands for a bundled program.
$ vcop run sobel.vasm
sobel.vasm: error: there is no such file [cannot-read]
  note: for the bundled program, write frames/sobel with no extension
[2]
$ vcop run histogram
vcop: error: 'histogram' fits both basics/histogram and frames/histogram [usage]
  note: give the whole name
[2]
$ vcop run sobl
sobl: error: there is no such file, and no bundled program of this name [cannot-read]
  note: did you mean sobel?
  note: 'vcop list' shows the bundled programs
[2]

# Nothing replaces a user's source.
$ vcop new k
k.vasm: error: the file exists already [cannot-write]
  note: choose another name, or remove it first
[2]
$ vcop asm k.vasm -o ./k.vasm
vcop: error: the bytecode would replace ./k.vasm itself [usage]
  note: name another file with -o
[2]
$ vcop run k.test.toml --report k.vasm
vcop: error: an output would replace k.vasm, which the run reads [usage]
[2]
$ vcop test --junit k.test.toml .
vcop: error: --junit would replace a test file [usage]
  note: give it a name such as results.xml
[2]

# An integer is written as in a source, and a switch may be repeated.
$ for n in 0b11 -0b11 0x10 1e1; do vcop run k.test.toml -D amount=$n --print dst --no-timing --no-timing | awk 'NR == 3 { print $8 }'; done
10
4
23
17

# -Werror=NAME fails on that warning alone, in every command.
$ printf '.buffer a, u8, [8], IBUFL\nVLOOP COMP\n  VAGEN A0\n  VLDBU_NPT (a + 1)[A0], V0\n' > past.vasm
$ printf '[[case]]\nprogram = "past.vasm"\ncycles = [0, 999]\n' > past.test.toml
$ for command in run test debug; do
>   for w in -Werror=overflow -Werror=over-read -Werror=all '-Werror=all -Wno-over-read' -Werror=over; do
>     echo continue | vcop $command past.test.toml $w >/dev/null 2>&1; printf ' %s' $?
>   done; echo
> done
 0 1 1 0 2
 0 1 1 0 2
 0 1 1 0 2
