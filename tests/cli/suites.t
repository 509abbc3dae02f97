# vcop test.

$ vcop new k >/dev/null; mkdir suite; cat > suite/a.test.toml <<'END'
> [[case]]
> name = "right"
> program = "../k.vasm"
> in.src = [[1, 2, 3, 4, 5, 6, 7, 8]]
> expect.dst = [41, 42, 43, 44, 45, 46, 47, 48]
>
> [[case]]
> name = "it's <wrong> & \u001B"
> program = "../k.vasm"
> in.src = [[1, 2, 3, 4, 5, 6, 7, 8]]
> expect.dst = [41, 42, 43, 44, 45, 46, 47, 0]
> cycles = [1, 2]
>
> [[case]]
> name = "broken"
> source = '''
> .const a = 1
> .assert a == 2, "no"
> '''
> diagnostic = "over-read"
>
> [[case]]
> name = "empty"
> source = ""
>
> [[case]]
> name = "named fault"
> source = '''
> .buffer b, u8, [4], IBUFH
> VLOOP COMP
>   VSTBU_NPT_ALWS V0, b[A0]
> '''
> diagnostic = "out-of-bounds"
> END
$ vcop test suite --junit out.xml -j 3
FAIL suite/a.test.toml:7: it's <wrong> & \x1B
  dst: 1 of 8 elements differ, by at most 48
    at [0, 7]: got 48, expected 0
  it took ... cycles, but 1 to 2 are allowed
  vcop debug suite/a.test.toml --case 'it'\''s <wrong> & \x1B'

FAIL suite/a.test.toml:14: broken
suite/a.test.toml:18:...: error: ...
   18 | .assert a == 2, "no"
...
  the case must raise [over-read], but did not

FAIL suite/a.test.toml:22: empty
  the case expects nothing: give it `expect`, `cycles` or `diagnostic`
  vcop debug suite/a.test.toml --case empty

vcop: 1 case raised warnings, which --verbose shows
2 passed, 3 failed
[1]
$ grep -E 'testsuite |wrong' out.xml
  <testsuite name="suite/a.test.toml" tests="5" failures="3" errors="0" time="...">
    <testcase name="it's &lt;wrong> &amp; \x1B" classname="suite.a" file="suite/a.test.toml" line="7" time="...">
$ vcop test suite --filter named -Werror | tail -n 1
0 passed, 1 failed

# The command that a failure prints finds its case, and lines are counted as in the file.
$ eval "$(vcop test suite --filter wrong | sed -n 's/vcop debug/vcop run/p')" | tail -n 1
  at [0, 7]: got 48, expected 0
$ echo 'print src[0, 7]' > script; eval "$(vcop test suite --filter wrong --check --fill 1 --tolerance 1 --max-iterations 9 --single-buffer | grep 'vcop debug') --script script --batch"
...
src[0, 7] = 8
$ vcop run suite/a.test.toml --case broken 2>&1 | head -n 1
suite/a.test.toml:18:...

# Shards cover each case once, even if paths overlap or there are more shards than cases.
$ for count in 2 7; do for i in $(seq $count); do vcop test . suite --shard $i/$count -v -j; done | grep -E '^(PASS|FAIL)' | sort | uniq -u | wc -l; done
6
6
$ vcop test . --shard 7/7
0 passed, 0 failed
$ vcop test . --shard 0/2
vcop: error: --shard takes I/N, with I from 1 to N, not '0/2' [usage]
[2]
$ vcop test . --filter absent
vcop: error: no case has 'absent' in its name, out of 6 [no-tests]
[2]
$ mkdir none; vcop test none
vcop: error: there is no test case in none [no-tests]
...
[2]

# --update writes a golden file once, and never an input.
$ echo 1,2,3,4,5,6,7,8 > in.csv; printf '[[case]]\nprogram = "k.vasm"\nin.src = "in.csv"\nexpect.dst = "%s"\n' golden.csv in.csv > g.test.toml
$ vcop test g.test.toml --update | grep -E 'update|passed'; cat golden.csv in.csv; vcop test g.test.toml --update --filter 1
updated golden.csv
  --update rewrites golden files, but neither arrays nor inputs
1 passed, 1 failed
41,42,43,44,45,46,47,48
1,2,3,4,5,6,7,8
1 passed, 0 failed

# As Windows editors save it: UTF-16 with CRLF, and a comment in GBK.
$ sed 's/$/\r/' k.test.toml | iconv -t UTF-16 > WIDE.TEST.TOML; printf '# \262\342\312\324\n' | cat - k.test.toml > gbk.test.toml
$ vcop test WIDE.TEST.TOML gbk.test.toml
2 passed, 0 failed

# A malformed file is status 2.
$ for line in 'expct.dst = [1]' 'in.src = [[1, 2], [3]]' 'in.src = [1.5]' 'cycles = [9, 1]' 'program = "k.vasm"' 'name = "open' "$(printf '"a,".%.0s' {1..99})b = 1"; do
>   printf '[[case]]\nsource = ""\n%s\n' "$line" > bad.test.toml; vcop test bad.test.toml 2>errors; echo "$? $(head -n 1 errors)"
> done
2 bad.test.toml:3:1: error: there is no key 'expct' [bad-test]
2 bad.test.toml:3:19: error: this must be an array of 2 elements, as the first one is [bad-test]
2 bad.test.toml:3:11: error: an element must be an integer [bad-test]
2 bad.test.toml:3:10: error: `cycles` must be [least, most] [bad-test]
2 bad.test.toml:1:1: error: a case needs either `program` or `source` [bad-test]
2 bad.test.toml:3:13: error: this is not valid TOML [bad-test]
2 bad.test.toml:3:1: error: a key passes the limit of 64 parts [too-large]

# Escapes add lines to a source and take them away, and a place is still the file's.
$ cat > escapes.test.toml <<'END'
> [[case]]
> source = ".const a = 1\n.const b = 2\n.assert a == b"
> [[case]]
> source = """\
>   .const a = \
>      1\n.const b = 2
> .assert a == b, "C:\\\\new"
> .const c = 3\n\n\n"""
> END
$ { vcop test escapes.test.toml; vcop run escapes.test.toml --case 'case 1'; vcop run escapes.test.toml --case 'case 2'; } 2>&1 | grep -o '^escapes.test.toml:[0-9]*'
escapes.test.toml:2
escapes.test.toml:7
escapes.test.toml:2
escapes.test.toml:7
